# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# In a guest under --icount=4, where an instruction takes 16 ns. Work prints how
# many microseconds it took. Each profiler runs it, and sets $bytes, for a sample.
# shellcheck source=tools/testing/selftests/sysprof/lib.sh
. ../lib.sh

# ours PACKED READER COMMAND...: READER is none, raw or text.
# shellcheck disable=SC2034
ours() {
	echo 0 >$tracing/tracing_on
	echo "$1" >$tracing/sysprof_packed
	echo sysprof >$tracing/current_tracer
	echo 1 >$tracing/tracing_on
	: >/run/saved
	case $2 in
	raw) cat $tracing/per_cpu/cpu0/trace_pipe_raw >/run/saved & ;;
	text) cat $tracing/trace_pipe >/run/saved & ;;
	esac
	reader=$2
	shift 2
	"$@" >/run/took
	echo 0 >$tracing/tracing_on
	[ "$reader" = none ] || { kill $! || :; wait; } 2>/dev/null
	bytes=$(awk '$1 == "bytes:" { print $2 }' $tracing/per_cpu/cpu0/stats)
	bytes=$(((bytes + $(wc -c </run/saved)) / $(sysprof_stat samples)))
	samples=$(sysprof_stat samples)
	taken=$((1000 * samples / (samples + $(sysprof_stat throttled))))
	echo nop >$tracing/current_tracer
}

# recorder_with 'OPTIONS' COMMAND...
recorder_with() {
	options=$1
	shift
	# shellcheck disable=SC2086
	sysprof-trace record $options -o /run/saved -- "$@" >/run/took 2>/run/log
	samples=$(sed -n 's/.*: \([0-9]*\) samples.*/\1/p' /run/log)
	throttled=$(sed -n 's/.* \([0-9]*\) throttled.*/\1/p' /run/log)
	taken=$((1000 * samples / (samples + throttled)))
	bytes=$(($(wc -c </run/saved) / samples))
	rm -f /run/saved /run/saved.old
}

# perf_record 'OPTIONS' COMMAND...
perf_record() {
	options=$1
	shift
	# shellcheck disable=SC2086
	perf record -B -N -e cpu-clock -c 1000000 -o /run/saved $options -- "$@" \
		>/run/took 2>/run/log
	samples=$(sed -n 's/.*(\([0-9]*\) samples.*/\1/p' /run/log)
	[ -n "$samples" ] || samples=$(perf report --stats -i /run/saved 2>/dev/null |
		awk '/SAMPLE events/ { print $3; exit }')
	bytes=$(($(wc -c </run/saved) / samples))
	rm -f /run/saved /run/saved.old
}

empty_timer() {
	insmod probe.ko
	"$@" >/run/took
	rmmod probe
	bytes=0
}

baseline() {
	"$@" >/dev/null
	alone=$("$@")
}

# Prints a row, and sets $cost: row NAME PROFILER...
row() {
	name=$1 taken=1000
	shift
	"$@"
	took=$(cat /run/took)
	cost=$(awk "BEGIN { printf \"%d\", ($took - $alone) / $took * 62500 * 1000 / $taken }")
	printf '%-58s %7d %7d\n' "$name" "$cost" "$bytes"
}

# goal NAME OURS THEIRS MOST
goal() {
	awk -v name="$1" "BEGIN { ratio = $2 / $3
		printf \"  => %-53s %7.3f  goal %s%s\\n\", name, ratio, \"$4\",
			(ratio > $4 ? \"  MISSED\" : \"\") }"
}
