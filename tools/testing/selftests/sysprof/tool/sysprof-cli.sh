#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Captures that Sysprof 3.46 and 48 record. It starts on the host, which fetches them.
. ../tool.sh

sysprof=$SYSPROF_TOP/scripts/sysprof
cli=usr/bin/sysprof-cli
if [ "${1-}" != --in-guest ]; then
	"$sysprof" 3.46 && "$sysprof" 48 || exit
	exec "$SYSPROF_TOP/scripts/vm" -t "$SYSPROF_TARGET" --env SYSPROF_TOP="$SYSPROF_TOP" \
		"$0" --in-guest
fi

# Sysprof opens its perf events through sysprofd, which asks polkit, over the system's bus.
start_services() {
	mkdir -p /run/dbus
	dbus-daemon --system --nofork --nopidfile &
	until [ -S /run/dbus/system_bus_socket ]; do sleep 0.1; done
	/usr/lib/polkit-1/polkitd --no-debug &
	/usr/libexec/sysprofd &
	for name in org.freedesktop.PolicyKit1 org.gnome.Sysprof3; do
		until dbus-send --system --print-reply --dest=org.freedesktop.DBus / \
			org.freedesktop.DBus.GetNameOwner string:$name >/dev/null 2>&1; do
			sleep 0.2
		done
	done
}

the_samples_of_sysprof_3_46_are_named() {
	cd "$scratch" || exit
	"$chains" 600000 &
	env --default-signal=INT "$sysprof" 3.46 "$SYSPROF_TOP/build/sysprof-3.46/$cli" \
		--no-decode --no-battery --no-disk --no-network own.syscap &
	until sysprof-trace report -q -f folded -o folded own.syscap 2>/dev/null &&
		[ "$(count folded 'chains 600000;')" -ge 500 ]; do
		kill -0 $!
		sleep 1
	done
	kill -INT $!
	wait $!
	fold --kallsyms /proc/kallsyms own.syscap
	expect_eq 'warnings of damage' "$(grep -c 'cut short' log)" 0
	# perf follows frame pointers, of which the program has none.
	expect_stacks folded 'chains 600000;.*;busy$' 100
	expect_stacks folded ';do_syscall_64_\[k\];' 1
}

# This one writes its file only at the end, and puts kallsyms in it.
those_of_sysprof_48_are_named_past_its_d_bus_frames() {
	cd "$scratch" || exit
	"$sysprof" 48 "$SYSPROF_TOP/build/sysprof-48/$cli" --system-bus --no-decode \
		--no-battery --no-disk --no-network own.syscap -- sh -c "
		for _ in 1 2 3 4 5; do
			dbus-send --system / org.example.Test.InTheCapture
			$chains 1000
		done" >recorder.log 2>&1 || fail "$(cat recorder.log)"
	# The command line has the two names joined by a dot, and a message has them apart.
	expect_match own.syscap '[^.]InTheCapture'
	fold own.syscap
	expect_eq 'warnings of damage' "$(grep -c 'cut short' log)" 0
	expect_match log '^Period: 1000 us'
	expect_stacks folded ';busy$' 100
	expect_stacks folded ';do_syscall_64_\[k\];' 1
}

start_services >/dev/null 2>&1
run_tests the_samples_of_sysprof_3_46_are_named those_of_sysprof_48_are_named_past_its_d_bus_frames
