#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The guest's half of sampling.sh: rows.sh ROW
set -e
# shellcheck source=tools/testing/selftests/sysprof/lib.sh
. ../lib.sh
# shellcheck source=tools/testing/sysprof/bench/cost/jobs.sh
. ./jobs.sh
# shellcheck source=tools/testing/sysprof/bench/cost/profilers.sh
. ./profilers.sh

# measure_recorders [OPTION...]
measure_recorders() {
	case $SYSPROF_TARGET in
	x86_64 | arm64) measure record with_recorder built-in "$@" ;;
	esac
	[ ! -d /sys/module/sysprof ] || measure module with_recorder module "$@"
}

measure_ours() {
	[ ! -e $tracing/sysprof_stats ] || measure tracer with_tracer 1
	measure_recorders
}

against_perf_g() {
	run_alone
	measure perf with_perf_and_report
	measure_ours
}

# perf gets no stacks from a program without frame pointers. So it is measured on frame pointers
# that are as deep as the program's stacks are on average: against_perf_as_deep DEPTH
against_perf_as_deep() {
	real_job=$job depth=$1
	if is_wanted perf; then
		# perf also finds main() and its caller.
		job_frames $(($1 - 2))
		run_alone
		measure perf with_perf_and_report
	fi
	job=$real_job
	run_alone
	measure_ours
	expect_range "the mean depth of our stacks" "$depth" $(($1 - 1)) $(($1 + 1))
}

row_sqlite3() {
	job_sqlite3
	case $SYSPROF_TARGET in
	mips*)
		run_alone
		measure perf with_perf_clock
		measure tracer with_tracer 1
		measure cat-raw with_tracer 1 per_cpu/cpu0/trace_pipe_raw
		;;
	*)
		against_perf_as_deep 14
		measure perf-dwarf with_perf_clock --call-graph dwarf
		;;
	esac
}

row_perl() {
	job_perl
	against_perf_as_deep 10
}

row_python3() {
	job_python3
	against_perf_as_deep 25
	[ "$SYSPROF_TARGET" = x86_64 ] || return 0
	measure py-spy with_py_spy
}

row_cc1() {
	job_cc1
	against_perf_as_deep 20
}

row_frames32() {
	job_frames 32
	against_perf_g
}

row_frames120() {
	job_frames 120
	against_perf_g
}

row_dynamic() {
	case $SYSPROF_TARGET in
	mips*)
		job_short_dynamic 100
		run_alone
		measure_ours
		;;
	*)
		job_short_dynamic 300
		against_perf_g
		;;
	esac
}

row_static() {
	job_short_static 300
	against_perf_g
}

row_no_tables() {
	job_short_without_tables 300
	against_perf_g
}

row_ping_pong() {
	job_ping_pong
	run_alone
	measure perf with_perf -e sched:sched_switch -g
	measure_recorders --wall
}

row_classic() {
	job_frames 32 250
	run_alone
	measure empty-timer with_empty_timer
	measure perf with_perf_clock
	measure packed-cat with_tracer 1 trace_pipe
	measure tracer with_tracer 0
	measure cat with_tracer 0 trace_pipe
}

# Context switches, forks, execs and exits, with the module loaded and not in use.
row_idle() {
	job_short_dynamic 30
	short=$job
	job_ping_pong
	job="$job; $short"
	rmmod sysprof
	run_alone
	run_alone
	modprobe sysprof
	measure module run_job
}

# Changing the tracer patches the kernel and clears memory, which is left out.
watch_interrupts() {
	echo 0 >/sys/module/probe/parameters/latest_ns
	"$@"
	cat /sys/module/probe/parameters/latest_ns >/run/latest
}

# longest_wait NAME PROFILER...
longest_wait() {
	name=$1
	shift
	is_wanted "$name" || return 0
	insmod probe.ko watch=1 period_ns=110000
	wrapper=watch_interrupts
	"$@"
	rmmod probe
	printf '%-32s %7d\n' "$SYSPROF_TARGET/$row/$name" $(($(cat /run/latest) >> SHIFT))
}

row_irqs_off() {
	job_frames 600 20
	longest_wait none run_job
	longest_wait deep with_tracer 1
	longest_wait deep-classic with_tracer 0
	job_short_dynamic 30
	longest_wait short-none run_job
	longest_wait short with_tracer 1
}

row=$1
make_root
"row_$(echo "$row" | tr - _)"
