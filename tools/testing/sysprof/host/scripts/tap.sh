#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# How the test runner counts.
# shellcheck disable=SC2317
top=$(cd ../../../../.. && pwd)
# shellcheck source=../../../selftests/sysprof/lib.sh
. "$top/tools/testing/selftests/sysprof/lib.sh"

# judge EXIT-STATUS
judge() {
	awk -v name=t -v status="$1" -f "$top/scripts/tap.awk"
}

# judged VERDICTS EXIT-STATUS LINE...
judged() {
	wanted=$1 status=$2
	shift 2
	expect_eq verdicts "$(printf '%s\n' "$@" |
		judge "$status" | grep -v ^why | cut -c 1-4 | xargs)" "$wanted"
}

counts_each_result_once() {
	judged 'pass fail pass' 1 1..2 'ok 1 a' '# ok 7 remark' 'not ok 2 b' okay 'ok 1 c' 1..1
}

a_skip_fails() {
	judged fail 0 1..1 'ok 1 a # SKIP no kernel'
	judged fail 0 '1..0 # SKIP no kernel'
}

a_missing_plan_fails() {
	judged 'pass fail' 0 'ok 1 a'
}

ending_early_fails() {
	judged 'pass fail' 0 1..2 'ok 1 a'
}

a_crash_after_the_last_test_fails() {
	judged 'pass fail' 139 1..1 'ok 1 a'
}

a_failure_comes_with_its_own_last_remarks() {
	printf '%s\n' 1..3 '# old' 'ok 1 a' '# 1' '# 2' '# 3' '# 4' '#   detail' '# 5' \
		'not ok 2 b' 'vm: timed out' | judge 124 >"$scratch/got"
	printf '%s\n' pass 'fail t: not ok 2 b' 'why # 2' 'why # 3' 'why # 4' 'why # 5' \
		'fail t: ran 2 of 3 tests, exit status 124' 'why vm: timed out' |
		diff - "$scratch/got"
}

fails_midway() {
	false
	true
}

a_shell_test_stops_at_its_first_failure() {
	set +e
	output=$(run_tests fails_midway)
	expect_eq status $? 1
	expect_eq result "$(echo "$output" | tail -n 1)" 'not ok 1 fails_midway'
}

run_tests counts_each_result_once a_skip_fails a_missing_plan_fails ending_early_fails \
	a_crash_after_the_last_test_fails a_failure_comes_with_its_own_last_remarks \
	a_shell_test_stops_at_its_first_failure
