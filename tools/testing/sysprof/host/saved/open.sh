#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What each release saved still opens, whole.
# shellcheck disable=SC2317
# shellcheck source=../../../selftests/sysprof/lib.sh
. ../../../selftests/sysprof/lib.sh

# Calls a function with each saved file, its number of samples, and the sum of their weights.
for_each_file() {
	seen=0
	for list in */samples; do
		while read -r file samples periods; do
			"$1" "${list%/*}/$file" "$samples" "${periods:-$samples}"
			seen=$((seen + 1))
		done <"$list"
	done
	expect_range files $seen 10
}

expect_all_samples() {
	sysprof-trace report -f folded -o "$scratch/folded" "$1" 2>"$scratch/log"
	expect_eq "periods in $1" "$(awk '{ sum += $NF } END { print sum }' "$scratch/folded")" "$3"
	case $1 in
	*wrapped*)
		expect_match "$scratch/log" '^Wrapped: '
		expect_eq "samples read, lost and torn in $1" \
			"$(grep -E '^[0-9]+ samples in' "$scratch/log" |
				grep -oE '[0-9]+ (samples|lost|torn)' |
				awk '{ sum += $1 } END { print sum }')" "$2"
		;;
	*killed*)
		expect_match "$scratch/log" "^$2 samples in "
		expect_match "$scratch/log" 'is cut short'
		;;
	*)
		expect_match "$scratch/log" "^$2 samples in "
		! grep -E 'torn|missing$|cut short|damaged' "$scratch/log" || fail "$1 is not whole"
		;;
	esac
}

# The programs that were sampled are not on an x86 host, so none names them otherwise.
expect_same_stacks() {
	sysprof-trace report -q -f folded --comm chains --comm nat "${4:-$1}" 2>/dev/null |
		diff "${1%.gz}.folded" -
}

expect_same_through_a_capture() {
	sysprof-trace report -q -o "$scratch/new.syscap" "$1" 2>/dev/null
	expect_same_stacks "$1" "$2" "$3" "$scratch/new.syscap"
}

every_sample_that_the_kernel_counted_is_read() {
	for_each_file expect_all_samples
}

the_stacks_are_those_that_the_release_read() {
	for_each_file expect_same_stacks
}

a_capture_made_today_has_the_same_stacks() {
	for_each_file expect_same_through_a_capture
}

a_capture_has_its_names_in_it() {
	for file in */*.syscap.gz; do
		sysprof-trace report -q -f folded "$file" >"$scratch/folded"
		expect_match "$scratch/folded" '^chains;_start;.*;main;sixty;busy [0-9]+$'
	done
}

a_search_that_finds_nothing_costs_a_capture_no_name() {
	sysprof-trace report -q -f folded --comm chains --sysroot "$scratch" \
		1.1/python-capture.gz 2>/dev/null | diff 1.1/python-capture.folded -
}

# The weights that are printed in entries of this name: weights ENTRY FILE
weights() {
	sed -n "s/.* $1: .*weight=\([0-9]*\).*/\1/p" "$2" | sort -n
}

trace_cmd_prints_the_weights_that_the_kernel_does() {
	for file in */*-weighted.dat.gz; do
		zcat "$file" >"$scratch/dat"
		zcat "${file%.dat.gz}.txt.gz" >"$scratch/text"
		TRACEEVENT_PLUGIN_DIR=$SYSPROF_TOP/build/tools \
			trace-cmd report -i "$scratch/dat" >"$scratch/printed" 2>/dev/null
		for entry in sysprof_sample sysprof_overhead; do
			expect_match "$scratch/text" " $entry: .*weight="
			expect_eq "the weights of $entry in $file" \
				"$(weights $entry "$scratch/printed")" \
				"$(weights $entry "$scratch/text")"
		done
	done
}

# expect_damaged FILE OFFSET BYTE
expect_damaged() {
	status=0
	zcat "$1" >"$scratch/file"
	printf %b "$3" | dd of="$scratch/file" bs=1 seek="$2" conv=notrunc status=none
	sysprof-trace report -f folded "$scratch/file" >"$scratch/log" 2>&1 || status=$?
	expect_eq "the status for byte $2" $status 1
	expect_match "$scratch/log" 'is damaged'
}

# These bytes of the trace.dat crash libtracecmd 1.3.
damaged_formats_are_refused() {
	expect_damaged 1.0/x86_64-trace.dat.gz 4856 =
	expect_damaged 1.0/x86_64-trace.dat.gz 3274 '\0323'
	for text in 'timestamp;' 'common_pid;'; do
		at=$(zcat 1.0/mipsel-pages.tar.gz | grep -abo "$text" | sed -n '1s/:.*//p')
		expect_damaged 1.0/mipsel-pages.tar.gz "$at" '('
	done
}

run_tests every_sample_that_the_kernel_counted_is_read the_stacks_are_those_that_the_release_read \
	a_capture_made_today_has_the_same_stacks a_capture_has_its_names_in_it \
	a_search_that_finds_nothing_costs_a_capture_no_name \
	trace_cmd_prints_the_weights_that_the_kernel_does damaged_formats_are_refused
