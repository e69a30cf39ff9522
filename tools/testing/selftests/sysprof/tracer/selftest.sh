#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# For a kernel with CONFIG_FTRACE_STARTUP_TEST.
. ../lib.sh

the_boot_selftest_has_passed() {
	# Another message may come between the two halves of the line.
	dmesg | sed -n '/Testing tracer sysprof:/,$p' >"$scratch/log"
	expect_eq 'the verdict' "$(grep -m 1 -oE 'PASSED|FAILED' "$scratch/log")" PASSED
}

run_tests the_boot_selftest_has_passed
