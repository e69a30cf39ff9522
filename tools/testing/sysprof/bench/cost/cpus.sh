#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What a sample costs on 1 to 8 CPUs, and what the tracer costs when off.
set -e
# shellcheck source=tools/testing/selftests/sysprof/lib.sh
. ../lib.sh

# All CPUs share one count of instructions, of 4 ns each.
all_cpus() {
	took=$(($(/run/nested 32 480 "$(nproc)") * 1000))
}

# With the pages that each CPU keeps at hand.
free_kb() {
	echo 1 >/proc/sys/vm/stat_refresh
	awk '/pages free/ { sum += $3 } $1 == "count:" { sum += $2 } END { print sum * 4 }' \
		/proc/zoneinfo
}

if [ "$1" = guest ]; then
	cp nested /run
	echo 1 >$tracing/sysprof_packed
	echo 1408 >$tracing/buffer_size_kb
	all_cpus
	all_cpus
	alone=$took
	free=$(free_kb)
	echo sysprof >$tracing/current_tracer
	memory=$(((free - $(free_kb)) / $(nproc)))
	all_cpus
	before=$(sysprof_stat samples)
	all_cpus
	cost=$(((took - alone) / 4 / ($(sysprof_stat samples) - before)))
	echo "$(nproc) CPUs: $cost instructions a sample; $memory kB a CPU, beside its buffer"
	exit
fi

vm=$SYSPROF_TOP/scripts/vm
for cpus in 1 2 4 8; do
	"$vm" --icount=2 -c $cpus ./cpus.sh guest
done
echo 'Instructions for a call, with the tracer built in and off, and with it left out:'
"$vm" --icount ./calls
WITHOUT=tracer "$SYSPROF_TOP/scripts/kernel" x86_64 >/dev/null
WITHOUT=tracer "$vm" --icount ./calls
