#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The script that the demo runs in its guest, on the target $1, which has a shell.
# shellcheck disable=SC2317
top=$(cd ../../../../.. && pwd)
# shellcheck source=../../../selftests/sysprof/lib.sh
. "$top/tools/testing/selftests/sysprof/lib.sh"
target=$1
case $target in
mips*) clock=--icount=4 ;;
*)     clock='' ;;
esac

# With the timers stopped, no last entry comes to wake the reader.
it_ends_though_the_reader_is_asleep() {
	"$top/scripts/vm" -t "$target" ${clock:+"$clock"} --dir "$scratch" --timeout 120 \
		"$top/tools/testing/sysprof/guest/demo/echo-and-cat" \
		sh -c "sleep 1; echo 0 >$tracing/tracing_cpumask; sleep 2"
	expect_match "$scratch/trace.txt" 'sysprof_cpu: '
}

run_tests it_ends_though_the_reader_is_asleep
