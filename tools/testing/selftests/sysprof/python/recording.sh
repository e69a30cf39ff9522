#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Python's functions in each way of recording and of reporting.
# shellcheck disable=SC2317
. ../tool.sh

python="/usr/bin/python3 -S $here/cases.py"
module='<module> \(cases.py\)'
spin='spin \(cases.py\)'

record() {
	cd "$scratch" || exit
	sysprof-trace record -q "$@" >output 2>log || fail "$(cat log)"
	cp log recorder.log
	fold
}

line_of() {
	grep -n "# the $1 line" "$here/cases.py" | cut -d: -f1
}

start_endless() {
	cd "$scratch" || exit
	mkfifo started
	$python endless >started &
	read -r _ <started
}

# shellcheck disable=SC2086
functions_have_files_and_lines_and_the_interpreter_is_kept() {
	record -- $python short
	expect_stacks folded ";$module;short \\(cases.py\\);$spin\$" 250
	fold --lines
	caller="short \\(cases.py:$(line_of calling)\\)"
	expect_stacks folded ";$caller;spin \\(cases.py:$(line_of busy)\\)\$" 120
	fold --native
	expect_stacks folded ";Py_RunMain;.*;_PyEval_EvalFrameDefault;$module;short .*;$spin" 250
	sysprof-trace report -q -o copy.syscap profile.syscap
	sysprof-trace report -q --native -f folded copy.syscap | cmp - folded
	sysprof-trace report -q --table | grep -m 1 -A 1 Function >table
	expect_match table 'cases.py +spin '
}

a_running_process_can_be_chosen() {
	start_endless
	record -p $! -d 0.5
	expect_stacks folded ";$module;endless \\(cases.py\\);$spin" 300
	expect_stacks folded _PyEval_EvalFrameDefault 0 50
}

# shellcheck disable=SC2086
waits_have_their_functions() {
	record --wall -- $python waits
	expect_stacks folded ';waits \(cases.py\);nap \(cases.py\);.*\[blocked\]$' 580 650
	expect_stacks folded ";waits \\(cases.py\\);$spin" 280 340
}

# The recorder's waits are at their longest by the time that it starts.
a_new_process_has_its_functions_within_50_ms() {
	cp /usr/bin/python3 "$scratch/python3"
	for quiet in 1.0 1.025 1.05 1.075; do
		record -a -- sh -c "sleep $quiet; PYTHONHOME=/usr ./python3 -S $here/cases.py short"
		expect_stacks folded "^python3;.*;$spin" 200
		expect_stacks folded '^python3;.*_PyEval_EvalFrameDefault' 0 50
		sysprof-trace report -q -f perf-script --comm python3 | awk '
			/^python3/ { ms++ } /\.py\)$|<frozen/ { print ms; exit }' >delay
		expect_range 'milliseconds of its running' "$(cat delay)" 0 50
	done
}

# shellcheck disable=SC2086
code_at_a_reused_address_never_has_the_old_name() {
	record -- $python reuse
	expect_range 'reused addresses' "$(cat output)" 300
	for name in made 函数; do
		expect_stacks folded ";even [^;]*;${name}_[0-9]*[02468] \\(<string>\\);$spin" 150
		expect_stacks folded ";odd [^;]*;${name}_[0-9]*[13579] \\(<string>\\);$spin" 150
	done
	expect_stacks folded ';even [^;]*;[^;]*[13579] \(|;odd [^;]*;[^;]*[02468] \(' 0 0
	expect_stacks folded ";(even|odd) [^;]*;\\[python: unnamed\\];$spin" 20
}

# shellcheck disable=SC2086
a_list_that_is_too_deep_is_cut_and_says_so() {
	record -- $python too_deep
	expect_stacks folded "^python3;\\[truncated: depth\\];.*;too_deep \\(cases.py\\);$spin" 250
}

an_unknown_version_keeps_its_native_stack() {
	record -- "$here/python-next"
	expect_match recorder.log 'python-next is not a 64-bit CPython 3.11 to 3.14'
	expect_stacks folded ';main;_PyEval_EvalFrameDefault$' 200
}

a_killed_recorder_leaves_the_names() {
	start_endless
	sysprof-trace record -q -p $! &
	sleep 1
	kill -KILL $!
	wait $! || :
	fold
	expect_stacks folded ";$module;endless \\(cases.py\\);$spin" 500
}

each_interval_and_top_have_the_names() {
	start_endless
	sysprof-trace record -q -p $! --every 1 -d 3 -o part.syscap
	set -- part*.syscap
	expect_range files $# 3
	for file; do
		fold "$file"
		expect_stacks folded '\[python: unnamed' 0 0
	done
	fold "$2"
	expect_stacks folded ";endless \\(cases.py\\);$spin" 150
	expect_stacks folded _PyEval_EvalFrameDefault 0 0
	sysprof-trace top -i 0.5 -c 2 -p $! >table
	expect_match table ' (9[0-9]|100)\.[0-9]+% .* spin \(cases.py\)$'
}

run_tests functions_have_files_and_lines_and_the_interpreter_is_kept \
	a_running_process_can_be_chosen waits_have_their_functions \
	a_new_process_has_its_functions_within_50_ms \
	code_at_a_reused_address_never_has_the_old_name \
	a_list_that_is_too_deep_is_cut_and_says_so an_unknown_version_keeps_its_native_stack \
	a_killed_recorder_leaves_the_names each_interval_and_top_have_the_names
