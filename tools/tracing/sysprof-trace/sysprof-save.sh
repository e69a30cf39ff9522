#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Profiles this machine, and writes the raw buffers to standard output as a tar
# stream for "sysprof-trace report". It needs only busybox, and no disk:
#
#   ssh router sh -s [SECONDS [PERIOD_US [BUFFER_KB]]] < sysprof-save.sh > trace.tar
#
# All is in functions, since the shell reads this file from its standard input.

die() {
	echo "sysprof-save: $*" >&2
	exit 1
}

clean_up() {
	trap '' HUP INT TERM PIPE
	[ -z "$sleeper" ] || kill "$sleeper"
	cd /
	[ ! -d "$instance" ] || rmdir "$instance"
	[ -z "$mounted" ] || umount "$tracing"
	rm -f "$part"
}

zeros() {
	[ "$1" = 0 ] || dd if=/dev/zero bs="$1" count=1 2>/dev/null
}

# Writes $part as a member of the archive, as not every busybox has "tar c": member NAME
member() {
	size=$(wc -c <"$part")
	digits=$(printf '0000644%07o%07o%011o%011o' 0 0 "$size" 0)
	sum=$((8 * 32 + 48 + 655))
	text=$1$digits
	while [ -n "$text" ]; do
		sum=$((sum + $(printf %d "'$text")))
		text=${text#?}
	done
	printf %s "$1"
	zeros $((100 - ${#1}))
	printf '0000644\000%07o\000%07o\000%011o\000%011o\000%06o\000 0' 0 0 "$size" 0 $sum
	zeros 100
	printf 'ustar\00000'
	zeros 247
	cat "$part" || exit
	zeros $((-size & 511))
}

save() {
	dd if=/bin/sh bs=16 count=1 of="$part" 2>/dev/null && member elf_ident
	cat /proc/sys/kernel/hostname >"$part" 2>/dev/null && member hostname
	cat events/header_page >"$part" && member header_page
	for event in "$tracing"/events/ftrace/special "$tracing"/events/ftrace/sysprof_*; do
		cat "$event/format" >"$part" && member "format/${event##*/}"
	done
	page=$(($(cat buffer_subbuf_size_kb) * 1024))
	for cpu in per_cpu/cpu*; do
		number=0
		# With tracing off, a read of the empty buffer would wait for ever.
		while left=$(grep '^entries' "$cpu/stats") && [ "${left#* }" != 0 ]; do
			pages=$(grep '^bytes' "$cpu/stats")
			pages=$((${pages#* } / page))
			dd if="$cpu/trace_pipe_raw" of="$part" bs=$page \
				count=$((pages > 64 ? 64 : pages + !pages)) 2>/dev/null ||
				die "cannot copy the buffer to $part"
			member "${cpu#*/}/$number"
			number=$((number + 1))
		done
	done
	zeros 1024
}

main() {
	seconds=${1:-30} tracing=/sys/kernel/tracing part=${TMPDIR:-/tmp}/sysprof-save.$$
	instance=$tracing/instances/sysprof-save.$$ mounted='' sleeper=''
	[ ! -t 1 ] || die 'send the output to a file'
	trap clean_up EXIT
	trap 'exit 1' HUP INT TERM PIPE

	if [ ! -e $tracing/trace ]; then
		mount -t tracefs nodev $tracing || die 'cannot mount tracefs; this takes root'
		mounted=yes
	fi
	[ -e $tracing/sysprof_stats ] || die 'this kernel was built without CONFIG_SYSPROF_TRACER'
	mkdir "$instance" || die 'cannot make a trace instance'
	cd "$instance" || exit
	echo 0 >tracing_on
	echo "${2:-1000}" >sysprof_sample_period || die "'$2' is not a period in microseconds"
	echo "${3:-4096}" >buffer_size_kb || die "cannot have a buffer of ${3:-4096} KB"
	echo 1 >sysprof_packed
	# The default clock may count only in jiffies.
	echo mono >trace_clock
	echo sysprof >current_tracer || die 'cannot start the tracer'

	echo 1 >tracing_on
	sleep "$seconds" >/dev/null &
	sleeper=$!
	wait $sleeper || die "'$seconds' is not a number of seconds"
	sleeper=''
	echo 0 >tracing_on
	save
}

main "$@" </dev/null
