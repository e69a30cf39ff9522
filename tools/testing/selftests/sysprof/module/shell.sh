#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The module on a distribution's kernel, from a shell: echo and cat, trace-cmd, and rmmod.
# shellcheck disable=SC2317
. ../tool.sh

work() {
	lua5.4 -e "local sum = 0; for i = 1, ${1:-3e6} do sum = sum + i % 7 end"
}
whole='^lua5.4;.*;__libc_start_main;.*;lua_pcallk;'

# Prints the module's functions that run during some forks, execs, faults and exits.
functions_called() {
	mkdir $tracing/instances/calls
	echo ':mod:sysprof' >$tracing/instances/calls/set_ftrace_filter
	echo function >$tracing/instances/calls/current_tracer
	for _ in 1 2 3; do
		work 1e4
		sleep 0.1
	done
	echo 0 >$tracing/instances/calls/tracing_on
	awk '!/^#/ { print $(NF - 1) }' $tracing/instances/calls/trace | sort -u | xargs
	rmdir $tracing/instances/calls
}

echo_and_cat_give_whole_stacks() {
	cd "$scratch" || exit
	echo 1 >$tracing/events/sysprof/enable
	cat $tracing/trace_pipe >trace.txt &
	work
	echo 0 >$tracing/events/sysprof/enable
	echo 0 >$tracing/tracing_on
	await_reader $!
	echo 1 >$tracing/tracing_on
	expect_match trace.txt 'sysprof_sample: .* kernel=root \[[a-z_]+.*\+0x.* user=root \['
	fold trace.txt
	expect_stacks folded "$whole" 50
}

trace_cmd_records() {
	cd "$scratch" || exit
	trace-cmd record -e sysprof \
		lua5.4 -e 'local sum = 0; for i = 1, 3e6 do sum = sum + i % 7 end'
	trace-cmd report >report.txt
	expect_match report.txt 'sysprof_mapping: .* path="?/usr/bin/lua5.4'
	expect_range 'samples that trace-cmd prints' "$(grep -c sysprof_sample: report.txt)" 50
	! grep -m 3 'FAILED TO PARSE\|UNKNOWN' report.txt || fail 'it cannot print an event'
	fold trace.dat
	expect_stacks folded "$whole" 50
}

# The process that was sampled lives on, and its address space changes afterwards.
none_of_its_code_runs_while_it_is_idle() {
	sampling_on
	busy=$(functions_called)
	sampling_off
	echo "$busy" | grep -qw sysprof_tick || fail "recording, it ran only '$busy'"
	sleep 1
	expect_eq 'functions called after a recording' "$(functions_called)" ''
	rmmod sysprof
	modprobe sysprof
	expect_eq 'functions called after loading' "$(functions_called)" ''
}

rmmod_says_why_it_refuses() {
	cd "$scratch" || exit
	sampling_on
	refused 'sysprof is in use' rmmod sysprof
	sampling_off
	rmmod sysprof
	modprobe sysprof sysprof_sample_period=2500
	expect_eq period "$(cat "$(controls)/sysprof_sample_period")" 2500
}

run_tests echo_and_cat_give_whole_stacks trace_cmd_records \
	none_of_its_code_runs_while_it_is_idle rmmod_says_why_it_refuses
