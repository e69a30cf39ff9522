#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What recording and naming add to a JIT whose perf map grows all the while, in millions
# of instructions. Needs a clock that counts them.
set -e
. ../tool.sh

cost() {
	start=$(date +%s%N)
	"$@" >/dev/null 2>&1
	echo $((($(date +%s%N) - start) / 1000000))
	rm -f /tmp/perf-*.map
}

with_perf() {
	perf record -q -B -N -g -e cpu-clock -c 1000000 "$@"
	perf report --stdio
}

# Sets "ours".
measure() {
	job=$(cost ./long-map "$1")
	ours=$(($(cost sysprof-trace record -o capture -- ./long-map "$1") - job))
	perf=$(($(cost with_perf ./long-map "$1") - job))
	printf '%7d %7d %7d %7d\n' "$1" "$job" "$ours" "$perf"
	fold capture
	expect_stacks folded ';main;function_[0-9]+$' 600
	rm capture
}

cd "$(mktemp -d)"
cp "$here/long-map" .
sysprof-trace record -q -o warm -- true
with_perf true >/dev/null 2>&1
echo '  Lines     Job    Ours    perf'
measure 100
base=$ours
measure 50000
quarter=$((ours - base))
measure 200000
expect_range 'the cost of 200,000 lines' $((ours - base)) 0 $((5 * quarter))
