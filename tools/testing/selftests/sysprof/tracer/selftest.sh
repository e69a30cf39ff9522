#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# For a kernel with CONFIG_FTRACE_STARTUP_TEST.
. ../lib.sh

the_boot_selftest_has_passed() {
	dmesg >"$scratch/log"
	expect_match "$scratch/log" 'Testing tracer sysprof: PASSED'
}

run_tests the_boot_selftest_has_passed
