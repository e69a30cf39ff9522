# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# Runs $job alone and under each profiler, in a guest whose instructions take 2^$SHIFT ns.
# A profiler sets $samples and $bytes, and $naming to the microseconds that it works after the job.
# shellcheck disable=SC2154

# A profiler can make the job sleep, which takes no instructions: run_job [PROFILER...]
run_job() {
	${wrapper-} "$@" chroot "$root" /stopwatch -b /took /sh -c "$job" >/dev/null
}

# The kernel goes on freeing memory for a while after a profiler has ended.
let_guest_idle() {
	rm -f /run/saved /run/saved.old
	sleep 2
}

# is_wanted NAME...: is one of these lines among $PROFILERS?
is_wanted() {
	for line; do
		case " ${PROFILERS:-$line} " in
		*" $line "*) return 0 ;;
		esac
	done
	return 1
}

# So that a profiler does not fetch its own code from the host while the job runs.
read_into_memory() {
	program=$(command -v "$1")
	LD_TRACE_LOADED_OBJECTS=1 "$program" | grep -o '/[^ ]*' | grep -E 'libc\.|libtrace' |
		xargs cat "$program" >/dev/null
}

run_alone() {
	# record keeps copies of programs that are new, which installed ones are not.
	date -s "@$(($(date +%s) + 3600))" >/dev/null
	let_guest_idle
	run_job
	read -r alone _ <"$root/took"
}

# with_tracer PACKED [PIPE]: with a cat that reads that file, or else with no reader.
with_tracer() {
	echo 0 >"$tracing/tracing_on"
	echo 20000 >"$tracing/buffer_size_kb"
	echo "$1" >"$tracing/sysprof_packed"
	echo sysprof >"$tracing/current_tracer"
	: >/run/saved
	[ -z "${2-}" ] || cat "$tracing/$2" >/run/saved &
	sleep 1
	echo 1 >"$tracing/tracing_on"
	run_job
	echo 0 >"$tracing/tracing_on"
	[ -z "${2-}" ] || kill $!
	wait 2>/dev/null
	samples=$(sysprof_stat samples "$tracing")
	bytes=$(awk '$1 == "bytes:" { print $2 }' "$tracing/per_cpu/cpu0/stats")
	bytes=$((bytes + $(wc -c </run/saved)))
	echo nop >"$tracing/current_tracer"
}

# with_recorder FORM [OPTION...]: also sets $depth, to the mean number of native frames.
with_recorder() {
	form=$1
	shift
	read_into_memory sysprof-trace
	run_job ./stopwatch /run/total env SYSPROF_FORM="$form" \
		sysprof-trace record "$@" -o /run/saved -- 2>/run/log || fail "$(cat /run/log)"
	expect_match /run/log ' 0 lost'
	samples=$(sed -n 's/.*: \([0-9]*\) samples.*/\1/p' /run/log)
	bytes=$(wc -c </run/saved)
	naming=$(($(cut -d' ' -f2 /run/total) - $(cut -d' ' -f1 "$root/took")))
	# shellcheck disable=SC2034
	depth=$(sysprof-trace report -q --native -f folded /run/saved | awk '{
		gsub(/;[^;]* \([^;]*(\.py|>)\)|;\[python: [^;]*\]/, "")
		frames += gsub(";", ";") * $NF; all += $NF } END { printf "%.0f", frames / all }')
}

# with_perf OPTION...
with_perf() {
	read_into_memory perf
	run_job perf record -B -N "$@" -o /run/saved -- 2>/run/log || fail "$(cat /run/log)"
	samples=$(perf report --stats -i /run/saved 2>/dev/null |
		awk '/SAMPLE events/ { print $3; exit }')
	bytes=$(wc -c </run/saved)
}

# with_perf_clock OPTION...
with_perf_clock() {
	with_perf -e cpu-clock -c 1000000 "$@"
}

with_perf_and_report() {
	with_perf_clock -g
	./stopwatch /run/total perf report --stdio -i /run/saved >/dev/null 2>&1
	naming=$(cut -d' ' -f2 /run/total)
}

# py-spy starts the interpreter itself, and may complain when that has ended.
with_py_spy() {
	cp "$(cd ../../.. && pwd)/pythons/$(uname -m)/py-spy/bin/py-spy" "$root"
	LD_TRACE_LOADED_OBJECTS=1 "$root/py-spy" | grep -o '/[^ ]*' |
		xargs cp -Lu --parents -t "$root"
	plain=$job
	job="${job%% *} /py-spy record -r 1000 -f raw -o /stacks -- ${job#* } >/log 2>&1 || :"
	run_job
	job=$plain
	samples=$(awk '{ all += $NF } END { print all + 0 }' "$root/stacks")
	expect_range "py-spy's samples" "$samples" 1000
	bytes=$(wc -c <"$root/stacks")
}

with_empty_timer() {
	insmod probe.ko
	run_job
	rmmod probe
}

# Prints a line of the table, unless $PROFILERS leaves it out, and sets $cost. The ratio is to
# $reference, which a name that begins with "perf" sets: measure NAME PROFILER...
measure() {
	name=$1 samples=0 bytes=0 naming=0
	shift
	is_wanted "$name" || return 0
	let_guest_idle
	"$@"
	read -r took _ <"$root/took"
	added=$(((took - alone) * 1000 >> SHIFT))
	cost=$((added * 1000 / took))
	[ "${name#perf}" = "$name" ] || reference=$cost
	awk -v name="$SYSPROF_TARGET/$row/$name" "BEGIN {
		ratio = $cost / (${reference:-0} + 1e-9)
		printf \"%-32s %7d %5s %7.1f %6.2f%% %6d %7d %5d %6s\\n\", name, $cost,
			${reference:-0} ? sprintf(\"%.2f\", ratio) : \"-\",
			$added / 1e6, 100 * ($took - $alone) / $took, $took / 1000, $samples,
			$bytes / ($samples + !$samples),
			$naming ? sprintf(\"%d\", $naming / 1000 / $((1 << SHIFT))) : \"-\" }"
}
