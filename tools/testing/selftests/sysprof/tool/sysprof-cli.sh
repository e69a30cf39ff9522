#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A capture that Sysprof itself records, in a guest.
. ../tool.sh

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

its_samples_are_named() {
	cd "$scratch" || exit
	start_services
	"$chains" 600000 &
	env --default-signal=INT sysprof-cli --no-decode --no-battery --no-disk --no-network \
		own.syscap &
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

run_tests its_samples_are_named
