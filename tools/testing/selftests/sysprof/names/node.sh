#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Node reuses the addresses of its code. Each of 40 functions has its own 100 ms.
# shellcheck disable=SC2317
. ../tool.sh

expect_equal_shares() {
	cd "$scratch" || exit
	sysprof-trace record -q -o capture -- node "$1" --interpreted-frames-native-stack \
		--single-threaded --expose-gc "$here/forty.js"
	rm -f /tmp/perf-*.map jit-*.dump
	fold capture
	for number in $(seq 0 39); do
		count folded ";[A-Za-z]+:.?work$number "
	done | sort -n >counts
	echo "$1: $(head -n 1 counts) to $(tail -n 1 counts) samples a function," \
		"and $(count folded ';\[ambiguous') ambiguous"
	# A search for a rule in the interpreter of V8 can take 15 ms, and thins later samples.
	expect_range fewest "$(head -n 1 counts)" 55
	expect_range most "$(tail -n 1 counts)" 85 135
}

functions_are_named_from_the_perf_map() {
	expect_equal_shares --perf-basic-prof
}

functions_are_named_from_the_jitdump() {
	expect_equal_shares --perf-prof
}

# A guest's clock leaps while it waits for its host's files, which would eat up the 100 ms.
node=$(command -v node)
ldd "$node" | grep -o '/[^ ]*' | xargs cat "$node" >/dev/null

run_tests functions_are_named_from_the_perf_map functions_are_named_from_the_jitdump
