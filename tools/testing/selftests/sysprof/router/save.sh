#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# sysprof-save.sh under busybox: it leaves the machine as it was, however it ends.
. ../lib.sh
script=$PWD/sysprof-save.sh

state() {
	ls $tracing/instances /tmp/sysprof-save* 2>/dev/null || :
	cat $tracing/current_tracer $tracing/buffer_total_size_kb
	grep -c sysprof_tick /proc/timer_list || :
}

it_writes_an_archive_and_changes_nothing() {
	before=$(state)
	busybox sh -s 1 <"$script" >"$scratch/trace.tar"
	expect_eq state "$(state)" "$before"
	busybox tar tf "$scratch/trace.tar" >"$scratch/members"
	expect_match "$scratch/members" '^format/sysprof_sample$'
	expect_match "$scratch/members" "^cpu$(($(nproc) - 1))/0\$"
}

it_mounts_tracefs_if_need_be_and_unmounts_it() {
	unshare -m sh -c "umount -l $tracing; busybox sh -s 1 <$script >$scratch/trace.tar &&
		! test -e $tracing/trace"
	busybox tar tf "$scratch/trace.tar" cpu0/0
}

a_hangup_or_a_closed_pipe_ends_it_cleanly() {
	before=$(state)
	for signal in HUP TERM; do
		busybox sh -s 600 <"$script" >"$scratch/trace.tar" &
		until grep -q sysprof_tick /proc/timer_list; do sleep 0.1; done
		kill -$signal $!
		wait $! || expect_eq status $? 1
		expect_eq "state after $signal" "$(state)" "$before"
	done
	busybox sh -s 1 <"$script" | true
	expect_eq 'state after a closed pipe' "$(state)" "$before"
}

bad_arguments_are_named() {
	before=$(state)
	busybox sh -s 1 soon <"$script" >/dev/null 2>"$scratch/log" && fail 'it succeeded'
	expect_match "$scratch/log" "'soon' is not a period"
	expect_eq state "$(state)" "$before"
}

run_tests it_writes_an_archive_and_changes_nothing it_mounts_tracefs_if_need_be_and_unmounts_it \
	a_hangup_or_a_closed_pipe_ends_it_cleanly bad_arguments_are_named
