#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The lockdown security module, which Secure Boot turns on. Nothing turns it off again.
# shellcheck disable=SC2317
. ../lib.sh

lockdown=/sys/kernel/security/lockdown
[ -e $lockdown ] || mount -t securityfs nodev /sys/kernel/security

lockdown_for_integrity_leaves_the_tracer_working() {
	echo integrity >$lockdown
	echo sysprof >$tracing/current_tracer
	while [ "$(sysprof_stat samples)" -lt 10 ]; do :; done
	echo nop >$tracing/current_tracer
}

lockdown_for_confidentiality_shuts_every_file() {
	echo confidentiality >$lockdown
	for file in "$tracing"/sysprof_* $tracing/trace $tracing/trace_pipe \
		$tracing/current_tracer \
		$tracing/per_cpu/cpu0/trace_pipe_raw; do
		! head -c 1 "$file" 2>"$scratch/error" || fail "$file can be read"
		expect_match "$scratch/error" 'not permitted'
	done
	! sysprof-trace record -o /run/profile true 2>"$scratch/error" || fail 'it recorded'
	expect_match "$scratch/error" 'locked down'
}

a_kernel_that_boots_locked_down_runs_no_timer() {
	expect_match /proc/cmdline 'ftrace=sysprof'
	expect_match /proc/timer_list 'tick_nohz_handler'
	expect_eq timers "$(grep -c sysprof_tick /proc/timer_list)" 0
	expect_eq files "$(ls $tracing)" ''
}

if grep -qF '[confidentiality]' $lockdown; then
	run_tests a_kernel_that_boots_locked_down_runs_no_timer
else
	run_tests lockdown_for_integrity_leaves_the_tracer_working \
		lockdown_for_confidentiality_shuts_every_file
fi
