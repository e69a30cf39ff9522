#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# For "save". Lists each file that it writes in "counted", with its number of samples,
# and the sum of its weights if the kernel's own text tells it.
set -e
out=$PWD
mv chains /run
cd /sys/kernel/tracing
: >"$out/counted"

# counted FILE [INSTANCE-FOLDER [TEXT]]
counted() {
	samples=$(awk '$1 == "samples" { print $2 }' "${2:-.}/sysprof_stats")
	periods=$(awk '/ sysprof_(sample|context|overhead): / {
		sum += match($0, / weight=[0-9]+/) ? substr($0, RSTART + 8, RLENGTH - 8) : 1
	} END { print sum }' "${3:-/dev/null}")
	echo "$1 $samples $periods" >>"$out/counted"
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
counted classic.txt . "$out/classic.txt"
profile 1
cat trace >"$out/packed.txt"
counted packed.txt . "$out/packed.txt"

if command -v sysprof-trace >/dev/null; then
	sysprof-trace record -o "$out/profile.syscap" --period 2000 /run/chains 150 2>/run/log
	sed 's/.*: \([0-9]*\) samples.*/profile.syscap \1/' /run/log >>"$out/counted"
fi

# The kernel's symbols would be most of the file.
mount --bind /dev/null /proc/kallsyms
trace-cmd extract -o "$out/trace.dat" >/dev/null 2>&1
counted trace.dat . "$out/packed.txt"

# At this period the tracer skips ticks, and some fall in its own work.
echo 100 >sysprof_sample_period
profile 1
cat trace >"$out/weighted.txt"
counted weighted.txt . "$out/weighted.txt"
trace-cmd extract -o "$out/weighted.dat" >/dev/null 2>&1
counted weighted.dat . "$out/weighted.txt"

size=$(sed 's/.*: //; s/)//' buffer_size_kb)
echo 32 >buffer_size_kb
profile 0
# A slow machine takes too few samples to fill even this.
if grep -q '^overrun: [1-9]' per_cpu/cpu*/stats; then
	cat trace >"$out/wrapped.txt"
	counted wrapped.txt
fi
echo "$size" >buffer_size_kb
echo nop >current_tracer

# The script removes its instance, so its counts are taken as it does.
sed "s,^\tsave\$,&; cp sysprof_stats /run," "$out/sysprof-save.sh" >/run/save.sh
/run/chains 1500 &
sh -s 1 20000 64 </run/save.sh >"$out/pages.tar"
counted pages.tar /run
