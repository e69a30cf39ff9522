#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What the tool says of the files in a capture that has no build IDs.
# shellcheck disable=SC2317
# shellcheck source=../../../selftests/sysprof/lib.sh
. ../../../selftests/sysprof/lib.sh

capture() {
	cd "$scratch" || exit
	cp "$O/self" program
	./program "$@" >capture
}

report() {
	sysprof-trace report -f folded -o folded capture 2>log
}

callers_in_data_bring_no_warnings_of_their_own() {
	capture stray
	report
	expect_match folded ';libc\.so\.6\+0x.*;program\+0x[0-9a-f]+;main 1$'
	expect_match log 'capture has no build IDs.*unverified'
	expect_eq "warnings in $(cat log)" "$(grep -c warning log)" 1
}

a_replaced_program_is_not_used() {
	capture
	# So large that the old code lies where this has data.
	cp /bin/bash program
	report
	expect_match folded 'program\+0x[0-9a-f]+ 1$'
	expect_match log 'no names for .*/program: .* has another layout'
}

a_missing_program_is_named() {
	capture
	rm program
	report
	expect_match log 'no names for .*/program: it is missing'
}

run_tests callers_in_data_bring_no_warnings_of_their_own a_replaced_program_is_not_used \
	a_missing_program_is_named
