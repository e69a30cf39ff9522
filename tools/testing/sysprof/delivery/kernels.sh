#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The later series of Linux: the overlay and the patches fit, and the selftests pass.
# shellcheck disable=SC2317
. ./common.sh

# Those that run in the guest, and have the tracer built in.
selftests='^[^/]*/(tracer/|unwind/|waits/|load/(pending|files|weights)|stress/|programs/|kvm/guests'
selftests+='|router/forwarding|tool/(record|names))'

# passes VERSION TARGET
passes() {
	LINUX=$1 ONLY=$selftests SYSPROF_NO_BUILD=0 "$top/scripts/suite" test "$2" \
		>"$O/$1-$2.log" 2>&1 || fail "$(sed -n '/^FAILED/,$p' "$O/$1-$2.log")"
	tail -n 1 "$O/$1-$2.log"
	LINUX=$1 "$top/scripts/vm" -t "$2" uname -r >"$scratch/release"
	expect_match "$scratch/release" "^${1//./\\.}\\."
}

linux_6_18_on_x86_64() {
	passes 6.18 x86_64
}

linux_6_18_on_mips() {
	passes 6.18 mipsel
}

linux_7_3_on_x86_64() {
	passes 7.3 x86_64
}

the_series_fits_each() {
	local version
	for version in "${versions[@]:1}"; do
		LINUX=$version ./patches.sh git_am_gives_the_tree_that_the_overlay_does \
			plain_patch_gives_it_too
	done
}

openwrts_fragment_serves_6_18() {
	LINUX=6.18 ./openwrt.sh
}

(($#)) || set -- linux_6_18_on_x86_64 linux_6_18_on_mips linux_7_3_on_x86_64 the_series_fits_each \
	openwrts_fragment_serves_6_18
run_tests "$@"
