#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The router page's command, over a real connection to dropbear. Both ends are in the guest.
. ../lib.sh
script=$PWD/sysprof-save.sh

start_server() {
	cd "$scratch" || exit
	busybox ip link set lo up
	dropbearkey -t ed25519 -f host >/dev/null 2>&1
	[ -d /tmp/.ssh ] || mkdir -m 700 /tmp/.ssh
	chmod 755 /tmp
	dropbearkey -t ed25519 -f key 2>/dev/null | grep ^ssh- >/tmp/.ssh/authorized_keys
	dropbear -F -E -s -r host -P pid -p 127.0.0.1:2222 2>server.log &
	until grep -q 'Not backgrounding' server.log; do
		kill -0 $!
		sleep 0.1
	done
}

ssh_router() {
	exec dbclient -yy -i key -p 2222 root@127.0.0.1 "$@"
}

the_archive_arrives_whole() {
	start_server
	sh -c 'while :; do :; done' &
	(ssh_router sh -s 2 <"$script" >trace.tar) || fail "$(cat server.log)"
	busybox tar xf trace.tar
	expect_match format/sysprof_sample '^name: sysprof_sample$'
	expect_range 'bytes of samples' "$(cat cpu0/* | wc -c)" 20000
	expect_eq 'bytes beside whole pages' $(($(cat cpu0/* | wc -c) % 4096)) 0
	expect_eq instances "$(ls $tracing/instances)" ''
}

a_lost_connection_leaves_nothing_behind() {
	start_server
	(ssh_router sh -s 3 <"$script" >trace.tar) &
	until grep -q sysprof_tick /proc/timer_list; do sleep 0.1; done
	kill -KILL $!
	timeout 100 sh -c "while [ -n \"\$(ls $tracing/instances)\" ]; do sleep 0.2; done"
	expect_eq timers "$(grep -c sysprof_tick /proc/timer_list)" 0
}

run_tests the_archive_arrives_whole a_lost_connection_leaves_nothing_behind
