#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Input past each limit that the manual states, under caps on memory and processor time.
# Most of it has no end, so only a refusal can end the test.
# shellcheck disable=SC2317
# shellcheck source=../../../selftests/sysprof/lib.sh
. ../../../selftests/sysprof/lib.sh

prefix='a-1 [000] 1.000000:'
sample="$prefix sysprof_sample: context=task space=1 kernel=none [] user=root"

report() {
	prlimit --as=300000000 --cpu=30 sysprof-trace report -f folded -o "$scratch/folded" "$@" \
		2>"$scratch/log"
}

# refuses REGEX ARGUMENT...
refuses() {
	why=$1 status=0
	shift
	echo precious >"$scratch/folded"
	report "$@" || status=$?
	expect_eq status $status 1
	expect_match "$scratch/log" "$why"
	expect_eq 'the earlier output' "$(cat "$scratch/folded")" precious
}

# Prints a format for ever, with each %x a new multiple of 4096: endless FORMAT
endless() {
	awk -v format="$1\n" 'BEGIN { for (n = 4096; ; n += 4096) printf format, n, n + 4096 }'
}

text_with_no_entry_in_16_mib() {
	yes 'login incorrect' | refuses 'first 16 MiB' -
	yes | gzip -1 | refuses 'first 16 MiB' -
	refuses 'first 16 MiB' /dev/zero
}

a_line_of_500_mb_is_noise() {
	{
		echo "$sample [1000]"
		head -c 500000000 /dev/zero | tr '\0' x
		printf '\n%s\n' "$sample [1000]"
	} | report -
	expect_match "$scratch/folded" ';0x1000 2$'
}

a_sample_of_over_512_frames_is_torn() {
	printf '%s\n' "$sample [$(seq -s ' ' 512)]" "$sample [$(seq -s ' ' 513)]" | report -
	expect_match "$scratch/log" '^1 sample .*, 1 torn'
}

a_cpu_past_8191_is_noise() {
	echo "$sample [1000]" | sed 'p; s/\[000\]/[8191]/p; s/8191/8192/' | report -
	expect_match "$scratch/log" '^2 samples .*, 1 torn'
}

samples_that_are_never_explained_take_64_mib() {
	yes "$sample [$(seq -s ' ' 500)]" | head -n 100000 | report -
	expect_match "$scratch/folded" ' 100000$'
}

over_4096_mappings_in_a_process() {
	endless "$prefix sysprof_mapping: space=1 start=%x end=%x offset=0 dev=0:0 inode=0 \
		build_id=- path=\"\"" | tr -d '\t' | refuses 'limit of 4096 mappings' -
}

over_65536_mappings_in_a_capture_of_sysprofs() {
	"$O/mappings" 65536 >"$scratch/capture"
	report "$scratch/capture"
	expect_match "$scratch/folded" ';first\+0x10 1000000$'
	"$O/mappings" 65537 >"$scratch/capture"
	refuses 'limit of 65536 mappings' "$scratch/capture"
}

over_4096_modules() {
	endless "$prefix sysprof_module: name=\"m\" start=%x size=1000 init=0 build_id=-" |
		refuses 'limit of 4096 modules' -
}

a_tar_member_over_its_limit() {
	cd "$scratch" || exit
	for member in header_page kallsyms; do
		truncate -s 7G $member
		tar -cf - $member 2>/dev/null | refuses "$member is over the limit" -
	done
}

symbols_that_are_not_text() {
	echo "$sample [1000]" >"$scratch/trace"
	refuses '/dev/zero' --kallsyms /dev/zero "$scratch/trace"
	refuses '/dev/zero' --vmlinux /dev/zero "$scratch/trace"
}

more_distinct_stacks_than_there_is_memory_for() {
	{
		echo "$prefix sysprof_cpu: period=1"
		endless "$(echo "$sample" | sed s/space=1/space=0/) [$(seq -s ' ' 500) %x]"
	} | refuses 'out of memory' -
}

run_tests text_with_no_entry_in_16_mib a_line_of_500_mb_is_noise \
	a_sample_of_over_512_frames_is_torn a_cpu_past_8191_is_noise \
	samples_that_are_never_explained_take_64_mib over_4096_mappings_in_a_process \
	over_65536_mappings_in_a_capture_of_sysprofs over_4096_modules \
	a_tar_member_over_its_limit symbols_that_are_not_text \
	more_distinct_stacks_than_there_is_memory_for
