#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# As in-guest.sh, for the module and for wall-clock profiles.
set -e
out=$PWD
parameters=/sys/module/sysprof/parameters
mv chains /run
# A capture has the paths of the programs in it.
cp "$(command -v sysprof-trace)" /run
cd /sys/kernel/tracing
: >"$out/counted"
# The kernel's symbols would be most of a trace.dat.
mount --bind /dev/null /proc/kallsyms

# profile NAME MODE
profile() {
	: >trace
	echo "$2" >$parameters/sysprof_mode
	echo 1 >events/sysprof/enable
	/run/chains 150
	sleep 0.1
	echo 0 >events/sysprof/enable
	cat trace >"$out/$1.txt"
	trace-cmd extract -o "$out/$1.dat" >/dev/null 2>&1
	samples=$(awk '$1 ~ /^(samples|blocked|runnable)$/ { sum += $2 } END { print sum }' \
		$parameters/sysprof_stats)
	periods=$(awk '/ sysprof_(sample|overhead): / {
		sum += match($0, / weight=[0-9]+/) ? substr($0, RSTART + 8, RLENGTH - 8) : 1
	} END { print sum }' "$out/$1.txt")
	printf "%s $samples $periods\n" "$1.txt" "$1.dat" >>"$out/counted"
}

echo 2000 >$parameters/sysprof_sample_period
echo $$ >$parameters/sysprof_ancestor
profile events cpu
profile waits wall

umount /proc/kallsyms
/run/sysprof-trace record --wall -o "$out/waits.syscap" --period 2000 \
	sh -c '/run/chains 150; sleep 0.1' 2>/run/log
sed -n 's/.*syscap: \([0-9]*\) samples.*/waits.syscap \1/p' /run/log >>"$out/counted"
