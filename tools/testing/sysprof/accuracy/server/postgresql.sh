#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The server page's example: Debian's PostgreSQL under pgbench, chosen by its cgroup.
# shellcheck disable=SC2317
# shellcheck source=tools/testing/selftests/sysprof/tool.sh
. ../tool.sh

PATH=$PATH:$(echo /usr/lib/postgresql/*/bin)
unit=system.slice/postgresql.service

as_nobody() {
	setpriv --reuid 65534 --regid 65534 --clear-groups env PGHOST="$scratch" "$@"
}

postgresql_has_whole_named_stacks() {
	cd "$scratch" || exit
	chmod 777 . /dev/shm
	as_nobody initdb --no-sync -D data >log 2>&1 || fail "$(cat log)"
	mkdir -p /sys/fs/cgroup/$unit
	(
		read -r pid _ </proc/self/stat
		echo "$pid" >/sys/fs/cgroup/$unit/cgroup.procs
		as_nobody pg_ctl -D data -l server.log -t 600 -o "-k $scratch -h ''" start >log ||
			fail "$(cat server.log)"
	)
	as_nobody pgbench -q -i postgres 2>log || fail "$(cat log)"
	as_nobody pgbench -n -c 2 -T 600 postgres >/dev/null 2>&1 &
	sysprof-trace record -d 10 --cgroup $unit
	as_nobody pg_ctl -D data -m immediate stop >log
	fold profile.syscap
	all=$(count folded '^postgres;')
	expect_range samples "$all" 2000
	expect_stacks folded '^pgbench;' 0 0
	expect_stacks folded '\[truncated' 0 $((all / 1000))
	expect_stacks folded ';main;PostmasterMain;.*;PostgresMain;.*;standard_ExecutorRun' 100
}

run_tests postgresql_has_whole_named_stacks
