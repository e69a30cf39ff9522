#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Under NAT forwarding, each hot kernel function has the share that perf gives it.
set -e
# shellcheck source=tools/testing/selftests/sysprof/lib.sh
. ../lib.sh
packets=${PACKETS:-150000}

perf record -q -B -N -e cpu-clock -c 1000000 -o /run/perf.data -- ./nat "$packets" >/dev/null
perf script -i /run/perf.data -F ip,sym | awk '{ print $2 }' >/run/theirs

echo 16384 >$tracing/buffer_size_kb
echo 1 >$tracing/sysprof_packed
echo sysprof >$tracing/current_tracer
./nat "$packets" >/dev/null
echo 0 >$tracing/tracing_on
sed -n 's/.*sysprof_sample:.* kernel=[a-z_]* \[\([^]+]*\).*/\1/p' $tracing/trace >/run/ours

awk 'NR == FNR { theirs[$1]++; nr_theirs++; next } { ours[$1]++; nr_ours++ }
END {
	printf "%-32s %8s %8s   (%d and %d samples)\n", "Function", "perf", "ours",
		nr_theirs, nr_ours
	for (name in theirs) {
		a = theirs[name] / nr_theirs
		b = ours[name] / nr_ours
		if (a < 0.02 && b < 0.02)
			continue
		# Four standard deviations of the difference that chance makes.
		far = (a - b) * (a - b) > 16 * (a / nr_theirs + b / nr_ours)
		printf "%-32s %7.2f%% %7.2f%%%s\n", name, 100 * a, 100 * b, (far ? "  MISSED" : "")
		missed += far
		hot++
	}
	exit missed || hot < 3
}' /run/theirs /run/ours
