#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What profiling costs the router: forwarding work, flash and RAM.
# ROWS=forwarding leaves out the sizes, which take a second kernel.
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
	printf "%-32s %7d\n", "router/forwarding/tracer", cost
	printf "That is instructions a sample, over %d samples from a cold start.\n", samples
	printf "Forwarding work lost at 1 kHz and 250 million instructions a second: %.2f%%\n",
		cost / 2500 }' pages/stats | tee figures
awk '$1 == "MemFree:" { free[++nr] = $2 } END {
	print "RAM while profiling, beside the 4096 KB buffer:", free[1] - free[2] - 4096, "KB" }' \
	memory-before pages/memory
"$SYSPROF_TOP/tools/testing/sysprof/bench/check-figures" figures
[ "${ROWS-}" != forwarding ] || exit 0

WITHOUT=ftrace "$SYSPROF_TOP/scripts/kernel" router >/dev/null
printf '%-24s %12s %12s\n' Kernel 'Flash (lzma)' RAM
for obj in obj-without-ftrace obj; do
	mips-linux-gnu-objcopy -O binary "$built/$obj/vmlinux" image
	printf '%-24s %9d KB %9d KB\n' $obj $(($(xz --format=lzma -9 <image | wc -c) / 1024)) \
		$(($(mips-linux-gnu-size "$built/$obj/vmlinux" | awk 'END { print $4 }') / 1024))
done
