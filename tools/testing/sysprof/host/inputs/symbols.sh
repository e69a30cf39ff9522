#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A kernel's symbols that may be of another build are refused, or called unverified.
# shellcheck disable=SC2317
# shellcheck source=tools/testing/sysprof/host/inputs/common.sh
. ./common.sh

# A sample at 0x110 past _stext: write_trace MACHINE WORD HIGH-DIGITS [FIELD]
write_trace() {
	cd "$scratch" || exit
	sed 's/^/a-1 [000] 1.0: /' >trace <<-END
		sysprof_kernel: version=2 word=$2 big_endian=0 stext=${3}000 ${4:+$4 }\
machine="$1" release="0" build_id=-
		sysprof_sample: context=task space=0 kernel=root [${3}110] user=none []
	END
}

# write_map HIGH-DIGITS END
write_map() {
	printf '%s\n' "${1}000 T _stext" "${1}100 T forward" "$1$2 T _etext" >System.map
}

a_map_that_nothing_vouches_for_is_unverified() {
	write_trace mips 4 80100
	write_map 80100 800
	sysprof-trace report --kallsyms System.map trace >table 2>log
	expect_match log "kernel's names, from System.map, are unverified: .*no build ID"
	expect_match table '\[kernel\] \(unverified\)'
	expect_match table ' forward'
}

a_map_with_another_size_of_code_is_not_used() {
	write_trace mips 4 80100 etext=80100800
	write_map 80100 800
	fold --kallsyms System.map trace
	expect_eq profile "$(cat folded)" 'a;forward_[k] 1'
	write_map 80100 840
	fold --kallsyms System.map trace
	expect_match log 'System.map is not used: it is of another build'
	expect_eq profile "$(cat folded)" 'a;0x80100110_[k] 1'
}

the_kallsyms_of_the_traced_boot_is_verified() {
	write_trace x86_64 8 ffffffffb4e00
	write_map ffffffffb4e00 800
	fold --kallsyms System.map trace
	expect_eq profile "$(cat folded)" 'a;forward_[k] 1'
	expect_eq warnings "$(grep -c warning log)" 0
	write_map ffffffff81000 800
	fold --kallsyms System.map trace
	expect_eq profile "$(cat folded)" 'a;forward_[k] 1'
	expect_match log unverified
}

a_map_may_be_saved_as_a_trace_may() {
	write_trace mips 4 80100
	write_map 80100 800
	iconv -t utf-16 System.map >wide
	tr '\n' '\r' <System.map >cr
	xz -k System.map
	for map in wide cr System.map.xz; do
		fold --kallsyms $map trace
		expect_eq "profile with $map" "$(cat folded)" 'a;forward_[k] 1'
	done
}

run_tests a_map_that_nothing_vouches_for_is_unverified a_map_with_another_size_of_code_is_not_used \
	the_kallsyms_of_the_traced_boot_is_verified a_map_may_be_saved_as_a_trace_may
