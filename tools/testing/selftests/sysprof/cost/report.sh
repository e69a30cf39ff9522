#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# How long "report -f folded" takes on this machine, beside perf script and a collapser.
set -e
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Debian's sqlite3 for us. perf needs frame pointers, so it gets a stack of about that depth.
cp nested queries.sql "$work"
cd "$work"
"$SYSPROF_TOP/scripts/vm" -c 1 --icount=5 --timeout 1500 '
	sysprof-trace record -o /run/real.syscap -- sh -c "for i in 1 2 3; do sqlite3 :memory: \".read queries.sql\"; done"
	perf record -q -B -N -e cpu-clock -c 1000000 -g -o /run/perf.data -- ./nested 12 1000
	cp /run/real.syscap /run/perf.data .' >/dev/null
perf_samples=$(perf script -f -i perf.data -F tid -G 2>/dev/null | wc -l)
samples=$(sysprof-trace report -n 1 real.syscap | awk 'NR == 1 { print $1 }')

# The same real samples, over and over: grow MILLIONS
grow() {
	# shellcheck disable=SC2046
	sysprof-trace report -q -o big.syscap $(yes real.syscap | head -n $(($1 * 1000000 / samples + 1)))
	rm -f big.syscap.old
}

# measure COMMAND...: sets $seconds and $megabytes
measure() {
	/usr/bin/time -f '%e %M' -o usage "$@" >/dev/null 2>&1
	read -r seconds megabytes <usage
	megabytes=$((megabytes / 1024))
}

measure sh -c "perf script -f -i perf.data | awk '
	/^\\t/ { stack = \$2 \";\" stack; next }
	NF { comm = \$1; next }
	{ counts[comm \";\" stack]++; stack = \"\" }
	END { for (stack in counts) print stack, counts[stack] }'"
theirs=$(awk "BEGIN { print $seconds * 1e6 / $perf_samples }")
echo "perf script and a collapser: $seconds s for $perf_samples samples, so $theirs s a million"
grow 1
measure sysprof-trace report -f folded big.syscap
million=$seconds
awk "BEGIN { printf \"1 million: $seconds s and $megabytes MB; %.0f times as fast, goal 5\\n\", $theirs / $seconds }"
grow 10
measure sysprof-trace report -f folded big.syscap
awk "BEGIN { printf \"10 million: $seconds s and $megabytes MB; %.1f times as long, goal 11\\n\", $seconds / $million }"
