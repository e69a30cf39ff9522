#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# For a kernel that was booted with ftrace=sysprof.
. ../lib.sh

the_boot_is_profiled() {
	echo 0 >$tracing/tracing_on
	expect_eq 'the tracer' "$(cat $tracing/current_tracer)" sysprof
	# The oldest sample is of the kernel's own start, before there was any program.
	awk '/ # 0 0 1$/ { found = 1 } found { print } found && / # 3 / { exit }' \
		$tracing/trace >"$scratch/first"
	expect_match "$scratch/first" ': # 3 1 [1-9]'
	expect_eq 'its user frames' "$(grep -c ': # 2 ' "$scratch/first")" 0
}

run_tests the_boot_is_profiled
