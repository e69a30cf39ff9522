#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# How long "report -f folded" takes on this machine, beside perf script and a collapser.
set -e
tracing=/sys/kernel/tracing

# Debian's sqlite3 for us. perf needs frame pointers, so it gets one stack of about that depth.
if [ "$1" = guest ]; then
	echo 20000 >$tracing/buffer_size_kb
	echo 1 >$tracing/sysprof_packed
	echo sysprof >$tracing/current_tracer
	sqlite3 :memory: '.parameter set @rounds 30' '.read work.sql' >/dev/null
	echo 0 >$tracing/tracing_on
	cat $tracing/trace >real.txt
	perf record -q -B -N -e cpu-clock -c 1000000 -g -o /run/perf.data ./nested 12 500 >/dev/null
	exec cp /run/perf.data .
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp report.sh nested work.sql "$work"
cd "$work"
"$SYSPROF_TOP/scripts/vm" -c 1 --icount=6 --timeout 1500 ./report.sh guest
perf_samples=$(perf script -f -i perf.data -F tid -G 2>/dev/null | wc -l)
samples=$(grep -c sysprof_sample: real.txt)
sysprof-trace report -q -o real.syscap real.txt 2>/dev/null

# Names a file often enough for that many samples: repeat FILE MILLIONS
repeat() {
	yes "$1" | head -n $(($2 * 1000000 / samples + 1))
}

# Sets $seconds, of processor time for a million samples, and $megabytes: measure SAMPLES COMMAND...
measure() {
	count=$1
	shift
	for _ in 1 2 3; do
		/usr/bin/time -f '%U %S %M' -o usage "$@" >/dev/null 2>&1
		awk -v n="$count" '{ printf "%.3f %d\n", ($1 + $2) * 1e6 / n, $3 / 1024 }' usage
	done | sort -n | head -n 1 >best
	read -r seconds megabytes <best
}

# row NAME FILE MILLIONS
row() {
	measure $(($(repeat x "$3" | wc -l) * samples)) sysprof-trace report -f folded "$2"
	awk -v name="$1" -v ours="$seconds" -v theirs="$theirs" -v size="$megabytes" 'BEGIN {
		printf "%-32s %7.3f %7d %7.1f\n", name, ours, size, theirs / ours }'
}

cat >collapse.awk <<'AWK'
/^\t/ { stack = $2 ";" stack; next }
NF { comm = $1; next }
{ counts[comm ";" stack]++; stack = "" }
END { for (stack in counts) print stack, counts[stack] }
AWK
measure "$perf_samples" sh -c 'perf script -f -i perf.data | awk -f collapse.awk'
theirs=$seconds
echo "$samples samples of sqlite3, over and over"
printf '%-32s %7s %7s %7s\n' '' s/M MB Speed
printf '%-32s %7.3f %7s %7.1f\n' "perf script and awk, $perf_samples" "$theirs" '' 1

repeat real.txt 1 | xargs cat >big.txt
row '1 million, as text' big.txt 1
rm big.txt
for millions in 1 10; do
	# shellcheck disable=SC2046
	sysprof-trace report -q -o $millions.syscap $(repeat real.syscap $millions)
	row "$millions million, as a capture" $millions.syscap $millions
	rm $millions.syscap
done
