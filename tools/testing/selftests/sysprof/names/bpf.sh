#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# BPF programs have their own names, also when they are unloaded before the recording ends.
# shellcheck disable=SC2317
. ../tool.sh

bpf_programs_are_named() {
	cd "$scratch" || exit
	sysprof-trace record -q -o capture -- "$here/filter"
	sysprof-trace report --table capture >table
	expect_match table '\[bpf\] +bpf_prog_[0-9a-f]{16}_first$'
	fold capture
	expect_stacks folded ';bpf_prog_[0-9a-f]{16}_first_\[k\]$' 300 550
	expect_stacks folded ';bpf_prog_[0-9a-f]{16}_second_\[k\]$' 300 550
	expect_stacks folded ';run_first;.*_second_|;run_second;.*_first_' 0 0
}

run_tests bpf_programs_are_named
