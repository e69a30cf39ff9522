#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In a guest: record.sh HOW:ROW... profiles each ROW.sh into ROW.trace, and for each
# mode in $PERF_MODES into ROW.perf-MODE. HOW is "echo" or "tool".
set -e
# shellcheck source=tools/testing/selftests/sysprof/lib.sh
. "${0%/*}/../../../selftests/sysprof/lib.sh"

# The host then names the frames, which is far quicker.
record_with_echo() {
	echo 8192 >$tracing/buffer_size_kb
	sampling_on
	sh "$1.sh"
	sampling_off
	cat $tracing/trace >/tmp/trace
	end_session
}

record_with_tool() {
	sysprof-trace record -q -o /tmp/trace -- sh "$1.sh"
}

# perf 6.1 cannot unwind out of the C library if that has a debug file.
[ ! -d /usr/lib/debug ] || mount -t tmpfs none /usr/lib/debug

for job; do
	row=${job#*:}
	"record_with_${job%%:*}" "$row"
	cat /tmp/trace >"$row.trace"
	rm -f /tmp/trace /tmp/perf-*.map
	for mode in $PERF_MODES; do
		perf record -q -B -N -e cpu-clock -c 4000000 --call-graph "$mode" \
			-o /tmp/perf.data -- sh "$row.sh"
		perf script -i /tmp/perf.data -F comm,ip,sym,dso --max-stack 512 --no-inline \
			>/tmp/stacks 2>/dev/null
		cat /tmp/stacks >"$row.perf-$mode"
		rm -f /tmp/perf.data /tmp/perf-*.map
	done
done
