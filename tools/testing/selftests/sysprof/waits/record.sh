#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# sysprof-trace record --wall and --off-cpu, on a program whose waits are known.
# shellcheck source=tools/testing/selftests/sysprof/tool.sh
. ../tool.sh

# An idle guest's clock leaps while it waits for the host's files.
begin() {
	cd "$scratch"
	cp "$here/server" .
	./server
}

record() {
	sysprof-trace record -o profile.syscap "$@" 2>summary || fail "$(cat summary)"
}

a_lock_that_is_held_too_long_has_nearly_all_the_time() {
	begin
	record --wall -- ./server
	fold profile.syscap
	expect_stacks folded ';serve;refresh_cache;ask_backend;.*;\[blocked\]$' 980 1020
	# Whichever thread does not have the lock waits, until one of them has finished.
	expect_stacks folded ';serve;refresh_cache;[_a-z]*mutex_lock.*;\[blocked\]$' 480 1000
	sysprof-trace report --table profile.syscap >table
	expect_match table '^Wall-clock time: 0\.0.* s running, .* (1\.[4-9]|2\.0).* s blocked'
	expect_match table '% +0\.00[0-9] +(0\.9[89]|1\.0[0-2])[0-9] +server +ask_backend$'
}

off_cpu_leaves_out_what_runs() {
	begin
	record --off-cpu -- ./server
	fold profile.syscap
	expect_stacks folded ';ask_backend;.*;\[blocked\]$' 980 1020
	expect_eq 'other stacks' "$(grep -cvE ';\[(blocked|runnable)\] [0-9]+$' folded || :)" 0
}

a_deadlock_shows_where_each_thread_is_stuck() {
	begin
	./server deadlock &
	sleep 0.2
	record --wall -d 1 -p $!
	fold profile.syscap
	expect_stacks folded '^server;_start;.*;main;evict;lock_both;.*futex.*;\[blocked\]$' \
		980 1100
	expect_stacks folded ';commit;lock_both;.*futex.*;\[blocked\]$' \
		980 1100
	expect_match summary ' 100\.0% whole stacks'
}

a_cpu_profile_of_a_command_that_waits_suggests_wall() {
	begin
	record -- ./server
	expect_match summary 'record --wall'
	# shellcheck disable=SC2016
	record -- sh -c 'i=0; while [ $i -lt 5000 ]; do i=$((i + 1)); done'
	! grep -e --wall summary || fail 'a busy command got the advice too'
}

run_tests a_lock_that_is_held_too_long_has_nearly_all_the_time off_cpu_leaves_out_what_runs \
	a_deadlock_shows_where_each_thread_is_stuck \
	a_cpu_profile_of_a_command_that_waits_suggests_wall
