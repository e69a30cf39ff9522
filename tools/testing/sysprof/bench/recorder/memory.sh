#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The recorder's memory over 1,000 intervals, while new processes come all the time.
# shellcheck source=tools/testing/selftests/sysprof/tool.sh
. ../tool.sh

# measure FORMAT
measure() {
	cd "$scratch" || exit
	mkfifo finished
	while :; do "$chains" 1; done &
	sysprof-trace record --every 0.1 -f "$1" 2>finished &
	recorder=$!
	intervals=0
	while read -r line; do
		[ "${line#* samples in }" != "$line" ] || continue
		intervals=$((intervals + 1))
		[ $((intervals % 100 == 0 && intervals <= 1000)) = 1 ] || continue
		echo "$intervals $(awk '/^(VmHWM|RssAnon)/ { printf "%s ", $2 }' \
			/proc/$recorder/status)" \
			"$(find /proc/$recorder/fd -type l | wc -l)" \
			"$(cut -d' ' -f5 /proc/loadavg)" >>figures
		[ $intervals != 1000 ] || kill $recorder
	done <finished
	wait $recorder
	echo "$1: intervals, peak resident kB, kB of heap and stack, open files, latest PID"
	cat figures
	expect_eq 'the last line' "$(sed -n '$s/ .*//p' figures)" 1000
	expect_range 'the peak after 1,000 intervals' "$(awk 'END { print $2 }' figures)" 0 \
		"$(awk '$1 == 300 { print int($2 * 1.05) }' figures)"
}

captures_take_flat_memory() {
	measure syscap
}

pprof_files_take_flat_memory() {
	measure pprof
}

run_tests captures_take_flat_memory pprof_files_take_flat_memory
