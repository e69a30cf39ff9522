#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Text gives the same profile however it was saved, or a message that names the cause.
# shellcheck disable=SC2317
# shellcheck source=tools/testing/sysprof/host/inputs/common.sh
. ./common.sh

texts='x86_64-packed.txt x86_64-classic.txt mipsel-classic.txt'

wrap() {
	command fold "$@"
}

stamp() {
	sed 's/^/[2026-01-01 10:00:00.123] /' "$@"
}

crlf() {
	sed 's/$/\r/' "$@"
}

as_powershell_saves() {
	printf '\377\376'
	crlf | iconv -f utf-8 -t utf-16le
}

any_line_ending_and_utf_16_are_read() {
	for text in $texts; do
		take "$text"
		tr '\n' '\r' <trace | expect_same 'CR alone'
		crlf trace | crlf | expect_same 'CR CR LF'
		as_powershell_saves <trace | expect_same UTF-16LE
		{ printf '\376\377' && iconv -t utf-16be trace; } | expect_same UTF-16BE
		as_powershell_saves <trace | xz | expect_same 'UTF-16 in xz'
	done
}

utf_16_keeps_characters_that_are_split_between_reads() {
	cd "$scratch" || exit
	name=$(printf 'a\360\237\224\245')
	yes "$name-1 [000] 1.0: sysprof_sample: context=task space=0 kernel=none [] user=root [1]" |
		head -n 100 | as_powershell_saves | dd bs=1 status=none | fold -
	expect_eq profile "$(cat folded)" "$name;0x1 100"
}

every_kind_of_file_may_be_compressed() {
	for file in x86_64-packed.txt mipsel-pages.tar x86_64-trace.dat x86_64-profile.syscap; do
		take $file
		for tool in gzip xz zstd bzip2 lz4; do
			$tool -c <trace >packed
			expect_same "$file in $tool" packed
		done
	done
}

compressed_files_may_be_joined() {
	take x86_64-classic.txt
	for tool in gzip xz zstd; do
		{ head -n 100 trace | $tool -c && tail -n +101 trace | $tool -c; } |
			expect_same "two parts in $tool"
	done
}

wrapped_lines_are_joined() {
	for text in $texts; do
		take "$text"
		for width in 20 40 $(seq 72 85) 100 120 132 200; do
			wrap -w "$width" trace | expect_same "$text at $width columns"
		done
		for width in 80 120 132; do
			wrap -s -w $width trace | expect_same "$text, by words at $width"
			wrap -w $width trace | sed 's/ $//' | expect_same "$text, trimmed at $width"
			stamp trace | wrap -w $width | expect_same "$text, stamped at $width"
			wrap -w $width trace | as_powershell_saves | expect_same "$text in UTF-16"
		done
	done
}

noise_after_a_full_line_is_not_joined_to_it() {
	take x86_64-packed.txt
	# Each sample gets a longer time stamp until it fills its last line.
	awk '/: sysprof_sample:/ {
		while (length($0) % 80) sub(/: sysprof_sample/, "0&")
		$0 = $0 "\n[ 9.1] eth0: link up" } 1' trace | wrap -w 80 | fold -
	diff wanted folded
}

lines_that_cannot_be_joined_are_named() {
	take x86_64-packed.txt
	cut -c 1-132 trace >short
	sysprof-trace report short >log 2>&1 || :
	expect_match log 'break off, by column 132; did a terminal cut or wrap the lines'
	wrap -w 132 trace | stamp >stamped
	sysprof-trace report stamped >log 2>&1 || :
	expect_match log 'break off, .*did a terminal cut or wrap the lines'
	cut -c 1-80 trace >short
	refused 'no whole sample: .* by column 80' sysprof-trace report short
}

time_stamps_hide_no_loss() {
	take x86_64-packed.txt
	for edit in 's,written: 82/82,written: 70/82,; 13,24d' '40,49cCPU:0 [LOST 10 EVENTS]'; do
		sed "$edit" trace >lossy
		fold lossy
		expect_match log ' [1-9][0-9]* lost'
		mv folded wanted
		grep -v 'no names for' log | sed 's/: lossy/: standard input/' >totals
		stamp lossy | expect_same 'a log with time stamps'
		sed 's/^/CPU:1 /' lossy | expect_same 'a log that names a CPU'
		wrap -w 40 lossy | expect_same 'a narrow terminal'
	done
}

# The writer keeps the pipe open, so only a reader that takes what has arrived can end.
a_pipe_is_read_as_it_comes() {
	take x86_64-packed.txt
	sed -i 's/version=1 /version=99 /' trace
	mkfifo pipe
	for filter in cat as_powershell_saves gzip; do
		exec 3<>pipe
		head -n 14 trace | $filter >&3
		refused 'format 99' timeout 60 sysprof-trace report pipe
		exec 3>&-
	done
}

a_signal_ends_a_pipe_with_all_that_has_arrived() {
	take x86_64-classic.txt
	# More than a pipe holds even when compressed, so the reader has begun when it is written.
	head -c 200000 /dev/urandom | base64 >noise
	mkfifo pipe
	for filter in cat as_powershell_saves gzip xz zstd; do
		env --default-signal=INT sysprof-trace report -f folded -o folded - <pipe 2>log &
		exec 3>pipe
		cat noise trace | $filter >packed
		# A gzip that is still running has not written its checksum.
		[ $filter != gzip ] || truncate -s -8 packed
		cat packed >&3
		kill -INT $!
		wait $!
		exec 3>&-
		cmp -s wanted folded || fail "$filter: $(cat log)"
	done
}

weights_and_overhead_are_read() {
	cd "$scratch" || exit
	stacks='kernel=none [] user=root'
	sed 's/^/a-1 [000] 1.0: /' >trace <<-END
		sysprof_sample: context=task space=0 weight=7 $stacks [10]
		sysprof_sample: context=task space=0 $stacks [10]
		sysprof_sample: context=task space=0 weight=0 $stacks [20]
		sysprof_sample: context=task space=0 weight=1048577 $stacks [20]
		sysprof_context: context=task space=0 weight=5 $stacks []
		# 0 0 1
		# 2 48 0
		# 3 1 0
		sysprof_overhead: weight=3
	END
	fold trace
	expect_eq profile "$(LC_ALL=C sort folded | xargs)" '[sysprof] 3 a;0x10 8 a;0x30 5'
	expect_match log '^3 samples.* 2 torn'
}

run_tests any_line_ending_and_utf_16_are_read utf_16_keeps_characters_that_are_split_between_reads \
	every_kind_of_file_may_be_compressed compressed_files_may_be_joined \
	wrapped_lines_are_joined noise_after_a_full_line_is_not_joined_to_it \
	lines_that_cannot_be_joined_are_named time_stamps_hide_no_loss a_pipe_is_read_as_it_comes \
	a_signal_ends_a_pipe_with_all_that_has_arrived weights_and_overhead_are_read
