#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What profiling costs the router: forwarding work, flash and RAM.
set -e
built=$SYSPROF_TOP/build/router

# About 30 seconds of 62.5 million instructions each.
nat() {
	"$SYSPROF_TOP/scripts/vm" -t router --icount=4 --module iptable_nat --module xt_MASQUERADE \
		./nat 170000 "$@"
}

rm -rf pages
mkdir pages
alone=$(nat)
profiled=$(nat pages)
awk -v alone="$alone" -v took="$profiled" '$1 == "samples" { samples = $2 } END {
	cost = (took - alone) * 62.5 / samples
	printf "Instructions a sample, over %d samples from a cold start: %d\n", samples, cost
	printf "Forwarding work lost at 1 kHz and 250 million instructions a second: %.2f%%",
		cost / 2500
	printf ", goal 2%s\n", (cost > 5000 ? "  MISSED" : "") }' pages/stats
awk '$1 == "MemFree:" { free[++nr] = $2 } END {
	print "RAM while profiling, beside the 4096 KB buffer:", free[1] - free[2] - 4096, "KB" }' \
	memory-before pages/memory

WITHOUT=ftrace "$SYSPROF_TOP/scripts/kernel" router >/dev/null
printf '%-24s %12s %12s\n' Kernel 'Flash (lzma)' RAM
for obj in obj-without-ftrace obj; do
	mips-linux-gnu-objcopy -O binary "$built/$obj/vmlinux" image
	printf '%-24s %9d KB %9d KB\n' $obj $(($(xz --format=lzma -9 <image | wc -c) / 1024)) \
		$(($(mips-linux-gnu-size "$built/$obj/vmlinux" | awk 'END { print $4 }') / 1024))
done
