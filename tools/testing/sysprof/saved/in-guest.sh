#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# For "save". Lists each file that it writes in "counted", with its number of samples.
set -e
out=$PWD
mv chains /run
cd /sys/kernel/tracing
: >"$out/counted"

counted() {
	echo "$1 $(awk '$1 == "samples" { print $2 }' "${2:-.}/sysprof_stats")" >>"$out/counted"
}

# profile PACKED
profile() {
	echo nop >current_tracer
	echo 0 >tracing_on
	echo "$1" >sysprof_packed
	echo sysprof >current_tracer
	echo 1 >tracing_on
	/run/chains 150
	echo 0 >tracing_on
}

echo 2000 >sysprof_sample_period
profile 0
cat trace >"$out/classic.txt"
counted classic.txt
profile 1
cat trace >"$out/packed.txt"
counted packed.txt

if command -v sysprof-trace >/dev/null; then
	sysprof-trace record -o "$out/profile.syscap" --period 2000 /run/chains 150 2>/run/log
	sed 's/.*: \([0-9]*\) samples.*/profile.syscap \1/' /run/log >>"$out/counted"
fi

# The kernel's symbols would be most of the file.
mount --bind /dev/null /proc/kallsyms
trace-cmd extract -o "$out/trace.dat" >/dev/null 2>&1
counted trace.dat

# The script removes its instance, so its counts are taken as it does.
sed "s,^\tsave\$,&; cp sysprof_stats /run," "$out/sysprof-save.sh" >/run/save.sh
/run/chains 1500 &
sh -s 1 20000 64 </run/save.sh >"$out/pages.tar"
counted pages.tar /run
