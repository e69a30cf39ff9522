#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Profiles this machine, and writes the raw buffers to standard output as a tar
# stream for "sysprof-trace report". It needs only busybox, and no disk:
#
#   ssh router sh -s [SECONDS [PERIOD_US [BUFFER_KB]]] < sysprof-save.sh > trace.tar
#
# "sh -s -- --wall SECONDS" and --off-cpu show where threads wait. It uses the
# built-in tracer, or sysprof.ko if there is none or SYSPROF_FORM is "module".
#
# All is in functions, since the shell reads this file from its standard input.

die() {
	echo "sysprof-save: $*" >&2
	exit 1
}

clean_up() {
	trap '' HUP INT TERM PIPE
	[ -z "$sleeper" ] || kill "$sleeper" 2>/dev/null
	[ -z "$reader" ] || { stop_sampling; wait "$reader"; }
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

save_description() {
	dd if=/bin/sh bs=16 count=1 of="$part" 2>/dev/null && member elf_ident
	cat /proc/sys/kernel/hostname >"$part" 2>/dev/null && member hostname
	cat events/header_page >"$part" && member header_page
	for event in "$tracing/events/$system"/special "$tracing/events/$system"/sysprof_*; do
		[ -d "$event" ] && cat "$event/format" >"$part" && member "format/${event##*/}"
	done
	# The module cannot see where the kernel lies.
	[ "$system" = sysprof ] || return 0
	cat /proc/kallsyms >"$part" && member kallsyms
	cat /sys/kernel/notes >"$part" && member notes
	cat /proc/modules >"$part" && member modules
}

# Sets $entries and $pages to what a CPU's buffer holds, without starting a process: measure CPU
measure() {
	while read -r name value; do
		case $name in
		entries:) entries=$value ;;
		bytes:) pages=$((value / page)) ;;
		esac
	done <"$1/stats"
}

# Saves pages until fewer than so many are left; with 0, until nothing is: save_pages CPU PAGES
save_pages() {
	# With tracing off, a read of the empty buffer would wait for ever.
	while measure "$1" && [ "$entries" != 0 ] && [ "$pages" -ge "$2" ]; do
		dd if="$1/trace_pipe_raw" of="$part" bs="$page" \
			count=$((pages > 64 ? 64 : pages + !pages)) 2>/dev/null ||
			die "cannot copy the buffer to $part"
		member "${1#*/}/$phase$number"
		number=$((number + 1))
	done
}

# The samples of many waiting threads would wrap the buffers, so they are saved as they come.
save_while_sampling() {
	phase=early-
	while sleep 1 && read -r on <tracing_on && [ "$on" = 1 ]; do
		for cpu in per_cpu/cpu*; do
			save_pages "$cpu" 64
		done
	done
}

load_module() {
	[ ! -e $private ] || return 0
	said=$(PATH=$PATH:/usr/sbin:/sbin LC_ALL=C modprobe sysprof 2>&1)
	[ ! -e $private ] || return 0
	enrol="run 'mokutil --import /var/lib/dkms/mok.pub', reboot, and enrol the key"
	case $said in
	*'Key was rejected'* | *'key not available'*)
		die "the kernel rejects the signature of sysprof.ko; under Secure Boot, $enrol" ;;
	*'not permitted'*)
		! grep -qsv '\[none\]' /sys/kernel/security/lockdown ||
			die "the kernel is locked down, and loads only trusted modules; $enrol" ;;
	*'not found'* | *'failed to find'* | *'No such file'* | '')
		die "this kernel has no sysprof tracer; install sysprof-dkms and" \
			"linux-headers-$(uname -r), or build it with CONFIG_SYSPROF_TRACER" ;;
	esac
	die "cannot load sysprof.ko: $said"
}

# The module takes all its settings at once, for the next instance that this process enables.
choose() {
	if [ "$system" = ftrace ]; then
		echo "$2" >"sysprof_$1"
	else
		settings="$settings $1=$2"
		echo "${settings# }" >$private
	fi
}

start_sampling() {
	if [ "$system" = ftrace ]; then
		echo 1 >sysprof_packed && echo sysprof >current_tracer && echo 1 >tracing_on
	else
		echo 1 >tracing_on && echo 1 >events/sysprof/enable
	fi
}

stop_sampling() {
	[ "$system" = ftrace ] || echo 0 >events/sysprof/enable
	echo 0 >tracing_on
}

find_tracer() {
	if [ ! -e $tracing/trace ]; then
		mount -t tracefs nodev $tracing || die 'cannot mount tracefs; this takes root'
		mounted=yes
	fi
	! grep -qs '\[confidentiality\]' /sys/kernel/security/lockdown ||
		die 'the kernel is locked down, which shuts the tracing files; boot it without that'
	system=ftrace
	[ -e $tracing/sysprof_stats ] && [ "${SYSPROF_FORM-}" != module ] && return
	system=sysprof
	load_module
}

main() {
	tracing=/sys/kernel/tracing private=/sys/module/sysprof/parameters/sysprof_private
	part=${TMPDIR:-/tmp}/sysprof-save.$$ instance=$tracing/instances/sysprof-save.$$
	mode='' mounted='' sleeper='' reader='' settings='' phase='' number=0 buffer_kb=4096
	case ${1-} in
	--wall | --off-cpu)
		mode=${1#--}
		shift
		# At the stop, each thread's sample may go to one CPU's buffer. Allow 1 KB for it.
		read -r _ _ _ threads _ </proc/loadavg
		buffer_kb=$((buffer_kb + ${threads#*/}))
		;;
	esac
	seconds=${1:-30} buffer_kb=${3:-$buffer_kb}
	[ ! -t 1 ] || die 'send the output to a file'
	trap clean_up EXIT
	trap 'exit 1' HUP INT TERM PIPE

	find_tracer
	mkdir "$instance" || die 'cannot make a trace instance'
	cd "$instance" || exit
	echo 0 >tracing_on
	choose sample_period "${2:-1000}" || die "'$2' is not a period in microseconds"
	[ -z "$mode" ] || choose mode "$mode" || die "this kernel's tracer has no $mode mode"
	echo "$buffer_kb" >buffer_size_kb || die "cannot have a buffer of $buffer_kb KB"
	# The default clock may count only in jiffies.
	echo mono >trace_clock
	# Before Linux 6.8, a page of the buffer is one of the machine's.
	page=$(($(cat buffer_subbuf_size_kb 2>/dev/null || echo 4) * 1024))
	save_description
	start_sampling || die 'cannot start the tracer'

	if [ -n "$mode" ]; then
		save_while_sampling &
		reader=$!
	fi
	sleep "$seconds" >/dev/null &
	sleeper=$!
	wait $sleeper || die "'$seconds' is not a number of seconds"
	sleeper=''
	stop_sampling
	[ -z "$reader" ] || wait "$reader" || exit
	reader=''
	for cpu in per_cpu/cpu*; do
		number=0
		save_pages "$cpu" 0
	done
	zeros 1024
}

main "$@" </dev/null
