#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# All the instructions that profiling adds to a job, from its start to its end, with default
# settings and beside perf. Each row is one boot. sysprof-cost.rst explains the columns.
#
#   ROWS='sqlite3 static'      only these rows
#   PROFILERS='tracer record'  only these lines of each row
set -e
bench=$SYSPROF_TOP/tools/testing/sysprof/bench

case $SYSPROF_TARGET in
x86_64)
	all='sqlite3 perl python3 cc1 frames32 frames120 dynamic static no-tables ping-pong
	     classic idle irqs-off'
	case ${PROFILERS:-module} in
	*module*) set -- --module sysprof ;;
	esac
	;;
arm64)
	all='sqlite3 python3 frames32'
	set -- --module sysprof
	;;
stock) all=sqlite3 ;;
mipsel)
	all='sqlite3 dynamic classic irqs-off'
	# With the usual CPU's 16 TLB entries, a job's refills vary by more than profiling adds.
	set -- --qemu -cpu --qemu P5600 --append ieee754=relaxed
	;;
esac

# An instruction takes 2^SHIFT ns. A slow CPU gives as many ticks for less emulation. Rows
# that count what happens between the ticks have a faster one.
shift_for() {
	case $SYSPROF_TARGET/$1 in
	*/irqs-off) echo 4 ;;
	mips*) echo 2 ;;
	*/ping-pong | */classic | */idle) echo 0 ;;
	*/dynamic | */static | */no-tables) echo 1 ;;
	*) echo 2 ;;
	esac
}

build_probe() {
	cp -ru "$bench/cost/probe" .
	"$SYSPROF_TOP/scripts/kernel" "$SYSPROF_TARGET" M="$PWD/probe" modules >&2
	cp probe/probe.ko .
}

printf '%-32s %7s %5s %7s %7s %6s %7s %5s %6s\n' '' 'A tick' Ratio Added/M Loss ms Samples Bytes \
	Naming
: >figures
for row in ${ROWS:-$all}; do
	case $row in
	classic | irqs-off) build_probe ;;
	esac
	speed=$(shift_for "$row")
	"$SYSPROF_TOP/scripts/vm" -t "$SYSPROF_TARGET" "$@" --icount="$speed" --timeout 1500 \
		--env "SHIFT=$speed" --env "PROFILERS=${PROFILERS-}" ./rows.sh "$row" >lines ||
		failed=yes
	tee -a figures <lines
done
"$bench/check-figures" figures
[ -z "${failed-}" ]
