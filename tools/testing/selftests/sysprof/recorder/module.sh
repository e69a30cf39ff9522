#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# record, top and sysprof-save.sh with sysprof.ko, in a guest where modprobe can find it.
. ../tool.sh

parameters=/sys/module/sysprof/parameters
enrol='mokutil --import'

unload() {
	[ ! -d $parameters ] || rmmod sysprof
}

# Spends its time in the kernel, and part of that in the module's own code.
read_stats_for_ever() {
	while :; do read -r _ <$parameters/sysprof_stats || :; done
}

expect_kernel_and_module_names() {
	sysprof-trace report -n 0 --table "$1" >table 2>log
	expect_match table '\[kernel\] +vfs_read$'
	expect_match table '\[sysprof\] +sysprof_[a-z_]+$'
	fold "$1"
	expect_stacks folded ';vfs_read_\[k\];.*;sysprof_recording_print_stats_\[k\]' 1
}

kernel_build_id() {
	od -An -v -tx1 /sys/kernel/notes | tr -d ' \n' |
		sed 's/.*040000001400000003000000474e5500\(.\{40\}\).*/\1/'
}

the_module_is_loaded_and_its_capture_has_the_kernels_identity() {
	cd "$scratch" || exit
	unload
	sysprof-trace record -- "$chains" 1000
	fold
	expect_chains
	expect_match profile.syscap "kernel_id=\"?$(kernel_build_id)"
	expect_match profile.syscap " stext=$(sed -n 's/ . _stext$//p' /proc/kallsyms) "
	read_stats_for_ever &
	sysprof-trace record -p $! -d 1
	kill $!
	expect_kernel_and_module_names profile.syscap
	# Nothing of the recordings is left to keep it busy.
	rmmod sysprof
}

two_recorders_keep_their_own_settings() {
	cd "$scratch" || exit
	modprobe sysprof
	echo 7000 >$parameters/sysprof_sample_period
	sysprof-trace record -o outer -a --period 2000 --depth 2 -- \
		sysprof-trace record -o inner --depth 3 -- "$chains" 500
	fold outer
	expect_match log '^Period: 2000 us'
	expect_stacks folded '^chains;\[truncated: depth\];sixty;busy$' 50
	fold inner
	expect_match log '^Period: 1000 us'
	expect_stacks folded '^chains;\[truncated: depth\];main;sixty;busy$' 100
	expect_eq 'the shared period' "$(cat $parameters/sysprof_sample_period)" 7000
}

a_killed_recorder_leaves_a_file_with_kernel_names() {
	cd "$scratch" || exit
	modprobe sysprof
	read_stats_for_ever &
	busy=$!
	sysprof-trace record -p $busy -- sh -c "sleep 1; kill -KILL \$PPID" || :
	kill $busy
	expect_kernel_and_module_names profile.syscap
	expect_match log 'cut short'
	# The next recorder clears the instance that was left.
	sysprof-trace top -i 0.5 -c 1 -- "$chains" 600000 >table
	expect_match table ' busy$'
	rmmod sysprof
}

the_script_loads_the_module_and_saves_kernel_names() {
	cd "$scratch" || exit
	unload
	read_stats_for_ever 2>/dev/null &
	busybox sh -s 1 2000 <"$here/sysprof-save.sh" >trace.tar
	kill $!
	expect_kernel_and_module_names trace.tar
	expect_match log '^Period: 2000 us'
	rmmod sysprof
}

# Both ways to record say the same: both_refuse EXTENDED-REGEX
both_refuse() {
	refused "$1" sysprof-trace record -- touch ran
	refused "$1" sh "$here/sysprof-save.sh" 1
	[ ! -e ran ]
}

# Stands in for a kernel that answers so: modprobe_fails_with ERROR
modprobe_fails_with() {
	cat >bin/modprobe <<-EOF
		#!/bin/sh
		[ "\$1" != -n ] || exit 0
		echo "modprobe: ERROR: could not insert 'sysprof': $1" >&2
		exit 1
	EOF
	chmod +x bin/modprobe
}

a_module_that_is_missing_or_refused_gets_its_remedy() {
	cd "$scratch" || exit
	unload
	release=$(uname -r)
	pattern=$(echo "$release" | sed 's/+/[+]/g')
	mount -t tmpfs none /lib/modules
	mount -t tmpfs none /usr/src
	both_refuse "install sysprof-dkms and linux-headers-$pattern"
	mkdir /usr/src/sysprof-1 "/lib/modules/$release"
	touch /usr/src/sysprof-1/dkms.conf
	refused "apt install linux-headers-$pattern" sysprof-trace record true
	mkdir "/lib/modules/$release/build"
	touch "/lib/modules/$release/build/Makefile"
	refused "dkms autoinstall -k $pattern" sysprof-trace record true
	umount /lib/modules /usr/src

	mkdir bin
	PATH=$PWD/bin:$PATH
	modprobe_fails_with 'Key was rejected by service'
	both_refuse "signature.*Secure Boot.*$enrol"
	modprobe_fails_with 'Exec format error'
	both_refuse 'cannot load sysprof.ko.*Exec format error'
}

# Last, since nothing turns it off again. Our module is not signed.
lockdown_gets_its_remedy() {
	cd "$scratch" || exit
	unload
	mountpoint -q /sys/kernel/security || mount -t securityfs nodev /sys/kernel/security
	echo integrity >/sys/kernel/security/lockdown
	both_refuse "$enrol"
	echo confidentiality >/sys/kernel/security/lockdown
	both_refuse 'locked down.*boot it without'
}

run_tests the_module_is_loaded_and_its_capture_has_the_kernels_identity \
	two_recorders_keep_their_own_settings a_killed_recorder_leaves_a_file_with_kernel_names \
	the_script_loads_the_module_and_saves_kernel_names \
	a_module_that_is_missing_or_refused_gets_its_remedy lockdown_gets_its_remedy
