#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# sysprof-trace record among many threads and processes, in a guest.
. ../tool.sh

# Starts a crowd, whose PID is then $crowd and whose further words come on descriptor 3.
start_crowd() {
	cd "$scratch" || exit
	mkfifo words
	"$here/crowd" "$@" >words &
	crowd=$!
	exec 3<words
	read -r _ <&3
}

# The buffer is small, so that a short run fills it many times.
nothing_is_lost_beside_2000_busy_threads() {
	cd "$scratch" || exit
	sysprof-trace record --buffer 256 -- "$here/crowd" busy 2000 4 2>summary >/dev/null
	expect_match summary ' 0 lost'
	fold profile.syscap
	expect_stacks folded ';nest;burn(;|$)' 2400
	# Had it lagged, the tracer would have thinned the samples.
	expect_range samples "$(sed -n 's/^\([0-9]*\) samples .*/\1/p' log)" \
		$(($(count folded .) * 8 / 10))
}

the_command_keeps_the_priority_that_it_was_given() {
	cd "$scratch" || exit
	# The nice value, the real-time priority and the policy.
	fields='cut -d" " -f19,40,41'
	nice -n 3 sysprof-trace record -q -- \
		sh -c "$fields /proc/self/stat /proc/\$PPID/stat" >priorities
	expect_eq "the command's and the recorder's" "$(xargs <priorities)" '3 0 0 3 1 1'
}

descendants_that_exist_are_sampled() {
	"$chains" 600000 bystander &
	start_crowd family
	sysprof-trace record -q -p $crowd -d 1
	fold profile.syscap
	expect_stacks folded '^of_thread;.*;burn' 200
	expect_stacks folded '^descendant;.*;burn' 200
	expect_stacks folded '^(bystander|sysprof-trace);' 0 0
}

# Whichever generation is the youngest as the recorder starts, it must pass the choice on.
no_process_is_missed_while_they_fork() {
	start_crowd relay 400
	sysprof-trace record -q -p $crowd -- sh -c \
		"pidof crowd >early; read -r _ <&3; cat $tracing/instances/*/set_event_pid >chosen"
	expect_range 'generations before the recording' "$(wc -w <early)" 2 390
	expect_eq 'chosen processes' "$(sort -n chosen | xargs)" \
		"$(pidof crowd | xargs -n 1 | sort -n | xargs)"
}

# Prints the hundredths of a second until a command runs: the least of three tries, since
# any of them may wait for the host's files.
time_to_start() {
	for _ in 1 2 3; do
		read -r before _ </proc/uptime
		after=$(sysprof-trace record -q "$@" -- cut -d' ' -f1 /proc/uptime)
		echo "$before $after"
	done | awk '{ printf "%d\n", ($2 - $1) * 100 }' | sort -n | head -n 1
}

a_thousand_threads_are_chosen_at_once() {
	start_crowd idle 1000
	all=$(time_to_start -a)
	chosen=$(time_to_start -p $crowd)
	echo "hundredths of a second to start: $all with -a, $chosen with -p"
	expect_range 'the time with -p' "$chosen" 0 $((all * 3 / 2))
	sysprof-trace record -q -p $crowd -- sh -c "cat $tracing/instances/*/set_event_pid" >chosen
	expect_eq threads "$(wc -l <chosen)" 1001
}

run_tests the_command_keeps_the_priority_that_it_was_given descendants_that_exist_are_sampled \
	no_process_is_missed_while_they_fork a_thousand_threads_are_chosen_at_once \
	nothing_is_lost_beside_2000_busy_threads
