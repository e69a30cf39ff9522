#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The stock trace-cmd, and the tracer under debugfs.
. ../lib.sh

# shellcheck disable=SC2016
busy='i=0; while [ $i -lt 5000 ]; do i=$((i + 1)); done'

# record_and_report OPTION...
record_and_report() {
	cd "$scratch" || exit
	trace-cmd record "$@" -p sysprof sh -c "$busy"
	trace-cmd report >report.txt
	trace-cmd reset
	expect_match report.txt 'special: +# 0 0 [1-9]'
	expect_match report.txt 'special: +# 2 [0-9]+ [1-9]'
	expect_match report.txt 'special: +# 3 [1-9][0-9]* [1-9]'
	expect_match report.txt 'sysprof_mapping: .* path=/.*(sh|busybox)$'
}

trace_cmd_records_and_reports() {
	record_and_report
}

trace_cmd_does_so_in_an_instance() {
	record_and_report -B profile
	expect_match report.txt '^profile:'
}

the_tracer_works_under_debugfs() {
	cd /sys/kernel/debug/tracing || exit
	echo sysprof >current_tracer
	echo 1 >tracing_on
	sh -c "$busy"
	echo 0 >tracing_on
	head -n 500 trace >"$scratch/trace"
	echo nop >current_tracer
	echo 1 >tracing_on
	expect_match "$scratch/trace" '^# tracer: sysprof'
	expect_match "$scratch/trace" ': # 3 [1-9]'
}

run_tests trace_cmd_records_and_reports trace_cmd_does_so_in_an_instance \
	the_tracer_works_under_debugfs
