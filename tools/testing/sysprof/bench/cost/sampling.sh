#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Instructions and bytes for a sample, beside perf in the same boot.
set -e
if [ "$1" != guest ]; then
	cp -r "$SYSPROF_TOP/tools/testing/sysprof/bench/cost/probe" .
	"$SYSPROF_TOP/scripts/kernel" "$SYSPROF_TARGET" M="$PWD/probe" modules
	cp probe/probe.ko .
	exec "$SYSPROF_TOP/scripts/vm" -t "$SYSPROF_TARGET" --icount=4 --timeout 1500 \
		--env "ROWS=${ROWS-}" ./sampling.sh guest
fi
. ./common.sh

sqlite() {
	"$@" sqlite3 :memory: '.read queries.sql'
}

frame_pointers() {
	echo 0 >$tracing/sysprof_eh_frame
	for case in 32:0.6 120:0.5; do
		set -- ./nested "${case%:*}" 160
		baseline "$@"
		row "$2 calls: perf -g, no reader" perf_record '-g -m 32M' "$@"
		theirs=$cost their_bytes=$bytes
		row "$2 calls: frame pointers, no reader" ours 1 none "$@"
		goal instructions "$cost" "$theirs" "${case#*:}"
		goal bytes "$bytes" "$their_bytes" 1
		row "$2 calls: perf -g" perf_record -g "$@"
		theirs=$cost
		row "$2 calls: sysprof-trace record --frame-pointers" \
			recorder_with --frame-pointers "$@"
		goal instructions "$cost" "$theirs" 0.75
	done
	echo 1 >$tracing/sysprof_eh_frame
}

other_modes() {
	set -- ./nested 32 80
	baseline "$@"
	row 'an empty timer' empty_timer "$@"
	row 'perf, no stacks' perf_record '' "$@"
	row '32 calls: no reader' ours 1 none "$@"
	row '32 calls: cat trace_pipe' ours 1 text "$@"
	row '32 calls: the classic stream, no reader' ours 0 none "$@"
}

sqlite_on_x86() {
	sqlite baseline
	sqlite row 'sqlite3: sysprof-trace record' recorder_with ''
	recorded=$cost recorded_bytes=$bytes
	sqlite row 'sqlite3: no reader' ours 1 none
	depth=$((bytes / 6 - 4))
	sqlite row 'sqlite3: perf --call-graph dwarf' perf_record '--call-graph dwarf'
	goal instructions "$recorded" "$cost" 0.3
	perf_record '--call-graph dwarf,65528' sqlite3 :memory: \
		'SELECT sum(value) FROM generate_series(1, 200000)'
	goal "bytes, against the $bytes of dwarf,65528" "$recorded_bytes" "$bytes" 0.005
	baseline ./nested $((depth - 2)) 160
	row "perf -g on a stack as deep, of $depth" perf_record -g ./nested $((depth - 2)) 160
	goal instructions "$recorded" "$cost" 1
}

sqlite_on_mips() {
	sqlite baseline
	sqlite row 'sqlite3: perf, no stacks' perf_record ''
	theirs=$cost
	sqlite row 'sqlite3: no reader' ours 1 none
	goal instructions "$cost" "$theirs" 2
	sqlite row 'sqlite3: cat trace_pipe_raw' ours 1 raw
	goal instructions "$cost" "$theirs" 2
}

# They have a root in memory, since waiting for the host would count as time.
short_processes() {
	mkdir /run/root /run/root/dev /run/root/proc
	mount --bind /dev /run/root/dev
	mount -t proc none /run/root/proc
	# shellcheck disable=SC2046
	cp -L --parents $(LD_TRACE_LOADED_OBJECTS=1 sqlite3 | grep -o '/[^ ]*') /run/root
	cp -L /bin/sh /bin/busybox /usr/bin/sqlite3 /run/root
	cat >/run/root/many <<-'EOF'
		now() {
			/busybox awk '/^now at/ { printf "%.0f", $3 / 1000; exit }' /proc/timer_list
		}
		start=$(now) i=0
		while [ $((i += 1)) -le 60 ]; do
			/sqlite3 -init /dev/null :memory: \
				'SELECT sum(value) FROM generate_series(1, 5000)' >/dev/null
		done
		echo $(($(now) - start))
	EOF
	echo 'exec chroot /run/root /sh /many' >/run/many
	baseline sh /run/many
	row 'short processes: perf -g, no reader' perf_record '-g -m 8M' sh /run/many
	row 'short processes: no reader' ours 1 none sh /run/many
}

# Changing the tracer patches the kernel and clears memory, which is left out.
while_sampling() {
	echo 0 >/sys/module/probe/parameters/latest_ns
	"$@"
	cat /sys/module/probe/parameters/latest_ns >/run/latest
}

interrupts_off() {
	echo 'The longest wait for an interrupt, in instructions:'
	for case in 'no tracer::./nested 32 20' 'packed, 512 frames:ours 1 none:./nested 600 20' \
		'classic, 512 frames:ours 0 none:./nested 600 20' \
		'no tracer, short processes::sh /run/many' \
		'packed, short processes:ours 1 none:sh /run/many'; do
		profiler=${case#*:}
		insmod probe.ko watch=1 period_ns=110000
		# shellcheck disable=SC2086
		${profiler%:*} while_sampling ${case##*:} >/dev/null
		rmmod probe
		printf '%-58s %7d\n' "${case%%:*}" $(($(cat /run/latest) / 16))
	done
}

printf '%-58s %7s %7s\n' 'For each sample' Instr. Bytes
echo 20000 >$tracing/buffer_size_kb
if [ "$SYSPROF_TARGET" = x86_64 ]; then
	: "${ROWS:=frame_pointers sqlite_on_x86 other_modes short_processes interrupts_off}"
else
	: "${ROWS:=sqlite_on_mips other_modes short_processes interrupts_off}"
fi
for rows in $ROWS; do
	$rows
done
