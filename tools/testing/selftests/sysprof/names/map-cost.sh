#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What recording and naming add to a JIT whose perf map grows all the while, in millions
# of instructions. Needs a clock that counts them.
set -e
. ../tool.sh

# Processor time, since an idle guest's clock leaps while it waits for its host's files.
cost() {
	/usr/bin/time -f '%U %S' -o used "$@" >/dev/null 2>&1
	awk '{ printf "%.0f\n", ($1 + $2) * 1000 }' used
}

# Sets "ours".
measure() {
	job=$(cost ./long-map "$1")
	ours=$(($(cost sysprof-trace record -o capture -- ./long-map "$1") - job))
	perf=$(cost perf record -q -B -N -g -e cpu-clock -c 1000000 ./long-map "$1")
	perf=$((perf + $(cost perf report --stdio) - job))
	printf '%7d %7d %7d %7d\n' "$1" "$job" "$ours" "$perf"
	fold capture
	expect_stacks folded ';main;function_[0-9]+$' 600
	rm capture /tmp/perf-*.map
}

cd "$(mktemp -d)"
cp "$here/long-map" .
echo '  Lines     Job    Ours    perf'
measure 100
base=$ours
measure 50000
quarter=$((ours - base))
measure 200000
expect_range 'the cost of 200,000 lines' $((ours - base)) 0 $((5 * quarter))
