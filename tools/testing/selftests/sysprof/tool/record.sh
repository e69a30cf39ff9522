#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# sysprof-trace record and top, in a guest.
. ../tool.sh

instances() {
	ls $tracing/instances
}

settings() {
	(cd $tracing && cat current_tracer tracing_on buffer_size_kb set_event_pid set_event \
		"$(controls)/sysprof_sample_period" trace_options trace_clock && instances)
	using_module || cat $tracing/sysprof_packed
}

# Starts a recorder in the background, and waits until it has written samples.
start_recorder() {
	env --default-signal=INT sysprof-trace record "$@" 2>recorder.log &
	recorder=$!
	until [ -f profile.syscap ] && [ "$(wc -c <profile.syscap)" -gt 60000 ]; do
		kill -0 $recorder
		sleep 0.2
	done
}

a_command_and_its_children_are_recorded_and_nothing_else() {
	cd "$scratch" || exit
	before=$(settings)
	"$chains" 600000 bystander &
	status=0
	UNTIL_SAMPLED=1 sysprof-trace record -- sh -c "$chains 1000; exit 42" 2>summary || status=$?
	kill $!
	expect_eq status $status 42
	# On a busy host, the guest misses so many ticks that the command seems to have waited.
	expect_eq "lines in $(cat summary)" "$(grep -vc -- --wall summary)" 1
	expect_match summary '[0-9]+ samples in .* [0-9.]+% whole stacks, 0 lost, [0-9]+ throttled$'
	expect_eq settings "$(settings)" "$before"
	fold
	expect_chains
	expect_stacks folded '^bystander;' 0 0
	entry='(entry_SYSCALL_64_after_hwframe|el0t_64_sync)_\[k\]'
	expect_stacks folded ";in_kernel;read;(libc[^;]*;)*$entry;.*vfs_read_\\[k\\]" 1
}

orphans_are_recorded_and_reaped_and_inherited_children_are_not() {
	cd "$scratch" || exit
	cat >job <<-EOF
		("$chains" 300 orphan & echo \$! >pid)
		while [ -e "/proc/\$(cat pid)" ]; do sleep 0.1; done
	EOF
	export UNTIL_SAMPLED=1
	timeout 100 sysprof-trace record -q -- sh job
	fold
	expect_stacks folded '^orphan;' 100
	sh -c "$chains 600000 inherited & echo \$! >other
		exec sysprof-trace record -q -- $chains 600"
	kill "$(cat other)"
	fold
	expect_chains
	expect_stacks folded '^inherited;' 0 0
}

failures_of_the_command_give_a_shells_status() {
	cd "$scratch" || exit
	echo precious >profile.syscap
	echo older >profile.syscap.old
	status=0
	sysprof-trace record -- /no/such/program 2>log || status=$?
	expect_eq status $status 127
	expect_eq 'the old file' "$(cat profile.syscap)" precious
	expect_eq 'the file before it' "$(cat profile.syscap.old)" older
	expect_eq files "$(find . -type f | wc -l)" 3
	sysprof-trace record -- sh -c 'kill -USR1 $$' || status=$?
	expect_eq status $status 138
	expect_eq 'the file before' "$(cat profile.syscap.old)" precious
	expect_eq mode "$(stat -c %a profile.syscap)" 600
	expect_eq instances "$(instances)" ''
}

running_processes_cpus_and_cgroups_can_be_chosen() {
	cd "$scratch" || exit
	mkdir /sys/fs/cgroup/box
	taskset 1 "$chains" 600000 zero &
	zero=$!
	taskset 2 "$chains" 600000 one &
	echo $! >/sys/fs/cgroup/box/cgroup.procs
	for choice in "-p $!" '-C 1' '--cgroup box' '--cgroup /sys/fs/cgroup/box'; do
		# shellcheck disable=SC2086
		sysprof-trace record $choice -d 3
		fold
		expect_stacks folded '^one;.*;busy$' 20
		expect_stacks folded '^zero;' 0 0
	done
	sysprof-trace record -d 3 --depth 1 --period 2000
	kill $zero $!
	fold
	expect_match log '^Period: 2000 us'
	expect_stacks folded '^zero;\[truncated: depth\];busy$' 10
	fold --cgroup /box
	expect_eq 'samples outside the cgroup' "$(count folded .)" "$(count folded '^one;')"
	expect_stacks folded '^one;' 10
}

recording_ends_with_its_processes() {
	cd "$scratch" || exit
	UNTIL_SAMPLED=1 "$chains" 1000 &
	timeout 100 sysprof-trace record -p $!
	fold
	expect_chains
}

ctrl_c_ends_it_cleanly() {
	cd "$scratch" || exit
	"$chains" 600000 &
	busy=$!
	start_recorder
	kill -INT $recorder
	wait $recorder
	kill $busy
	fold
	expect_chains
	expect_eq warnings "$(grep -c warning log)" 0
	expect_eq instances "$(instances)" ''
}

two_recorders_run_at_once() {
	cd "$scratch" || exit
	start_recorder -- "$chains" 600000 first
	UNTIL_SAMPLED=1 sysprof-trace record -o second.syscap -- "$chains" 2000 second
	kill $recorder
	wait $recorder || expect_eq status $? 143
	fold
	expect_stacks folded '^first;' 100
	expect_stacks folded '^second;' 0 0
	fold second.syscap
	expect_stacks folded '^second;' 100
}

a_killed_recorder_leaves_a_readable_file_and_no_timers() {
	cd "$scratch" || exit
	"$chains" 600000 &
	busy=$!
	start_recorder -p $busy
	kill -KILL $recorder $busy
	wait
	fold
	expect_chains
	expect_match log 'cut short'
	expect_eq tracing_on "$(cat $tracing/instances/*/tracing_on)" 0
	sysprof-trace record -- true
	expect_eq instances "$(instances)" ''
}

a_full_disk_leaves_a_readable_file() {
	cd "$scratch" || exit
	mkdir small
	mount -t tmpfs -o size=160k tmpfs small
	refused 'No space left' sysprof-trace record --period 250 -o small/profile.syscap \
		-- "$chains" 4000
	fold small/profile.syscap
	umount small
	expect_match log 'cut short'
	expect_stacks folded ';busy$' 20
	expect_eq instances "$(instances)" ''
}

a_full_disk_leaves_the_earlier_report() {
	cd "$scratch" || exit
	UNTIL_SAMPLED=1 sysprof-trace record -- "$chains" 300
	mkdir small
	mount -t tmpfs -o size=4k tmpfs small
	echo precious >small/report
	refused 'No space left' sysprof-trace report -f html -o small/report
	refused 'temporary file.*No space left' \
		env TMPDIR=small sysprof-trace report -f html -o small/report
	expect_eq 'the earlier report' "$(cat small/report)" precious
	umount small
	# With room, a longer file is replaced, under each of its names.
	seq 100000 >folded
	ln folded link
	fold
	sysprof-trace report -q -f folded | cmp - link
}

# Starts a recorder of ./program, and returns when its debuginfod server has kept it waiting.
stall_recorder() {
	DEBUGINFOD_URLS="file://$PWD/server" DEBUGINFOD_CACHE_PATH=$(mktemp -d -p .) \
		sysprof-trace record -q --every 0.5 "$@" &
	exec 3>"$answer"
}

expect_sampling_to_stop() {
	timeout 100 sh -c "while grep -qs 1 $tracing/instances/*/tracing_on; do sleep 0.2; done" ||
		fail 'it samples on'
	# First, so that a second request cannot wait on it too.
	rm "$answer"
	exec 3>&-
	wait $! || expect_eq status $? 143
	mkfifo "$answer"
}

sampling_ends_on_time_while_the_recorder_is_busy() {
	cd "$scratch" || exit
	strip -o program "$chains"
	answer=server/buildid/$(build_id program)/debuginfo
	mkdir -p "${answer%/*}"
	mkfifo "$answer"
	stall_recorder -d 5 -- ./program 600000
	expect_sampling_to_stop
	stall_recorder -a -- ./program 600000
	kill "$(pidof program)"
	expect_sampling_to_stop
	./program 600000 &
	stall_recorder -p $!
	kill -INT $!
	expect_sampling_to_stop
}

what_is_missing_is_named_with_its_remedy() {
	cd "$scratch" || exit
	chmod 777 .
	cp "$(command -v sysprof-trace)" .
	refused 'run as root' setpriv --reuid 65534 ./sysprof-trace record -d 1
	refused 'mount -t tracefs' unshare -m sh -c \
		"umount -l $tracing /sys/kernel/debug; exec sysprof-trace record -d 1"
	echo 'function nop' >tracers
	using_module || refused 'sysprof-dkms.*CONFIG_SYSPROF_TRACER' unshare -m sh -c \
		"mount --bind tracers $tracing/available_tracers; exec sysprof-trace record -d 1"
	refused 'no process 99999' sysprof-trace record -p 99999
	refused 'no CPU 64' sysprof-trace record -C 64
	refused 'not a version 2 cgroup' sysprof-trace record --cgroup /tmp
	refused 'one of --wall and --off-cpu' sysprof-trace record --wall --off-cpu
	refused 'from 100 to' sysprof-trace record --period 5
	expect_eq instances "$(instances)" ''
	[ ! -e profile.syscap ]
}

nothing_is_lost_at_the_shortest_period() {
	cd "$scratch" || exit
	sysprof-trace record --period 100 -a -- sh -c "$chains 2000 & $chains 2000; wait" 2>log
	expect_match log ' [0-9]{4,} samples .* 0 lost'
}

# The last counts of the one CPU are the kernel's own.
expect_each_sample_once() {
	fold
	expect_chains
	expect_eq samples "$(sed -n 's/^\([0-9]*\) samples .*/\1/p' log)" \
		"$(grep -ao ' cpu=0 samples=[0-9]*' profile.syscap | sed -n '$s/.*=//p')"
}

each_sample_is_read_once_from_a_mapped_buffer_or_by_copying() {
	cd "$scratch" || exit
	work="grep -c trace_pipe_raw /proc/\$PPID/maps >mapped; taskset 1 $chains 2000"
	sysprof-trace record -C 0 --buffer 256 -- sh -c "$work"
	expect_eq 'mapped buffers' "$(cat mapped)" 1
	expect_each_sample_once
	# With too little address space for the buffer.
	prlimit --as=90000000 sysprof-trace record -C 0 --buffer 90000 -- sh -c "$work"
	expect_eq 'mapped buffers' "$(cat mapped)" 0
	expect_each_sample_once
}

top_shows_the_hottest_function() {
	cd "$scratch" || exit
	sysprof-trace top -i 1 -c 2 -- "$chains" 600000 >plain
	expect_eq tables "$(grep -c Function plain)" 2
	expect_match plain '^ +[5-9][0-9]\.[0-9]+% .* busy$'
	# In a terminal it redraws one screen, until q.
	{
		until grep -qs busy screen; do sleep 0.2; done
		printf q
	} | TERM=xterm script -qefc \
		"stty rows 24 cols 100; sysprof-trace top -i 0.5 -- $chains 600000" \
		screen >/dev/null
	expect_match screen 'q: quit'
	expect_eq instances "$(instances)" ''
}

run_tests a_command_and_its_children_are_recorded_and_nothing_else \
	orphans_are_recorded_and_reaped_and_inherited_children_are_not \
	failures_of_the_command_give_a_shells_status \
	running_processes_cpus_and_cgroups_can_be_chosen \
	recording_ends_with_its_processes ctrl_c_ends_it_cleanly two_recorders_run_at_once \
	a_killed_recorder_leaves_a_readable_file_and_no_timers a_full_disk_leaves_a_readable_file \
	a_full_disk_leaves_the_earlier_report sampling_ends_on_time_while_the_recorder_is_busy \
	what_is_missing_is_named_with_its_remedy nothing_is_lost_at_the_shortest_period \
	each_sample_is_read_once_from_a_mapped_buffer_or_by_copying top_shows_the_hottest_function
