#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In a guest: saves profiles of ./chains in every way that people do.
set -e
out=$PWD
cat /proc/kallsyms >kallsyms
cd /sys/kernel/tracing

profile() {
	echo nop >current_tracer
	echo 0 >tracing_on
	echo "$1" >sysprof_packed
	echo sysprof >current_tracer
	echo 1 >tracing_on
	UNTIL_SAMPLED=1 "$out/chains" "${3:-600}" "$2"
	echo 0 >tracing_on
}

# with_option NAME FILE
with_option() {
	echo "$1" >trace_options
	cat trace >"$out/$2"
	case $1 in
	no*) echo "${1#no}" >trace_options ;;
	*) echo "no$1" >trace_options ;;
	esac
}

echo 2048 >buffer_size_kb
for mode in 0 1; do
	profile $mode chains
	cat trace >"$out/trace$mode"
	for option in noirq-info record-tgid latency-format nocontext-info raw hex; do
		with_option $option trace$mode.$option
	done
	trace-cmd extract -o "$out/trace$mode.dat" >/dev/null 2>&1
done

profile 1 "$(printf 'a;b\n<i>\377 7')"
cat trace_pipe >"$out/odd"

echo 16 >buffer_size_kb
profile 1 chains 2000
cat trace_pipe >"$out/wrapped"

echo nop >current_tracer
cd "$out"
./chains 600000 &
sh -s 2 <sysprof-save.sh >trace.tar
