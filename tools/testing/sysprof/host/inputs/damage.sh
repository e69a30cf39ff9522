#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Samples are never lost from a damaged file without a word.
# shellcheck disable=SC2317
# shellcheck source=tools/testing/sysprof/host/inputs/common.sh
. ./common.sh

# Reports "bad". It has all the samples of "wanted", or a message says why not.
expect_all_or_a_message() {
	status=0
	: >folded
	sysprof-trace report -f folded -o folded bad 2>log || status=$?
	expect_range "the status with $1" $status 0 1
	[ "$(count folded .)" = "$(count wanted .)" ] ||
		grep -qE 'damaged|cut short|torn|[0-9] missing' log || fail "$1: $(cat log)"
}

# The offset and size of the first CPU's data in a trace.dat.
cpu_data() {
	trace-cmd dump --flyrecord --options "$1" |
		awk '/offset and size]/ { print $2, $3; exit } /size of cpu/ { print $1, $2; exit }'
}

a_flipped_bit_in_a_compressed_trace_dat_is_named() {
	take x86_64-trace.dat
	data=$(cpu_data trace)
	named=0
	# Byte 297 crashes libtraceevent 1.7; 465 and 468 turn the rest of a page into padding.
	for at in $(seq 0 15) 297 465 468 $(seq 16 29 $((${data#* } - 1))); do
		cp trace bad
		flip bad $((${data% *} + at)) $((1 << at % 8))
		expect_all_or_a_message "a bit of byte $at"
		! grep -q damaged log || named=$((named + 1))
	done
	expect_range 'flips named as damage' $named 16
}

a_bad_page_in_a_plain_trace_dat_is_named() {
	take x86_64-trace.dat
	for version in 6 7; do
		trace-cmd convert -i trace -o bad --file-version $version \
			--compression none >log 2>&1
		expect_same "version $version" bad
		data=$(cpu_data bad)
		# The length of the second page.
		flip bad $((${data% *} + 4096 + 8 + 2)) 1
		fold bad
		expect_match log 'is damaged: only 1 of 2 pages of CPU 0 could be read'
		rm bad
	done
}

a_flipped_bit_in_a_compressed_file_is_named() {
	take x86_64-classic.txt
	for tool in gzip xz zstd bzip2 lz4; do
		$tool -c <trace >packed
		size=$(wc -c <packed)
		for at in $((size / 3)) $((size / 2)) $((size - 30)); do
			cp packed bad
			flip bad $at 4
			sysprof-trace report bad >log 2>&1 || :
			expect_match log 'the compressed data is .*(damaged|cut short)'
		done
		head -c $((size / 2)) packed >bad
		sysprof-trace report bad >log 2>&1 || :
		expect_match log 'the compressed data is cut short'
	done
}

a_tar_may_be_of_any_format() {
	take mipsel-pages.tar
	mkdir members
	tar -C members -xf trace
	for format in gnu posix ustar; do
		tar tf trace | sed 's,^,./,' | tar -C members -c --format $format -T - |
			expect_same "a $format tar"
	done
}

a_tar_that_is_cut_or_damaged_is_named() {
	take x86_64-pages.tar
	last=$(tar -R -tf trace | sed -n 's/^block \([0-9]*\): cpu.*/\1/p' | tail -n 1)
	for size in $((last * 512)) $((last * 512 + 100)) $((last * 512 + 2000)); do
		head -c $size trace >bad
		sysprof-trace report bad >log 2>&1 || :
		expect_match log 'cut short'
	done
	cp trace bad
	flip bad $((last * 512)) 1
	sysprof-trace report bad >log 2>&1 || :
	expect_match log 'tar headers are damaged'
}

run_tests a_flipped_bit_in_a_compressed_trace_dat_is_named \
	a_bad_page_in_a_plain_trace_dat_is_named a_flipped_bit_in_a_compressed_file_is_named \
	a_tar_may_be_of_any_format a_tar_that_is_cut_or_damaged_is_named
