#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# How many stacks of Debian's own programs are whole. Without QUICK, perf's figure
# stands beside ours. For perf, a stack is whole if it has __libc_start_main.
. ../tool.sh
machine=$(uname -m)
rounds=${QUICK:+3}
rounds=${rounds:-8}

# perf_share 'OPTIONS' COMMAND...
perf_share() {
	options=$1
	shift
	# shellcheck disable=SC2086
	perf record -q -B -N -e cpu-clock -c 4000000 $options -o /run/perf.data -- "$@" >/dev/null
	perf script -i /run/perf.data -F ip,sym --max-stack 512 --no-inline 2>/dev/null |
		awk 'BEGIN { RS = "" } { all++ } /__libc_start_main/ { whole++ }
		     END { printf "%.1f%% of %d", 100 * whole / all, all }'
	rm /run/perf.data
}

# Sets $whole and $all.
our_share() {
	echo 1 >$tracing/options/event-fork
	# No process has this ID, so nothing is sampled until the command begins.
	echo 32000 >$tracing/set_event_pid
	sampling_on
	sh -c 'echo $$ >"$0/set_event_pid"; exec "$@"' $tracing "$@" >/dev/null
	sampling_off
	whole=$(sysprof_stat user_stacks_whole)
	all=$(sysprof_stat user_stacks)
	end_session
	echo >$tracing/set_event_pid
}

measure() {
	our_share "$@"
	awk -v what="$1" "BEGIN { printf \"%s: ours %.2f%% of $all\", what, 100 * $whole / $all }"
	[ -n "$QUICK" ] || printf ', perf -g %s' "$(perf_share -g "$@")"
	[ -n "$QUICK" ] || [ "${machine#mips}" != "$machine" ] ||
		printf ', perf --call-graph dwarf %s' "$(perf_share '--call-graph dwarf' "$@")"
	echo
	expect_range samples "$all" 200
}

expect_whole() {
	measure "$@"
	expect_range 'whole stacks in 1000' $((1000 * whole / all)) 995
}

sqlite_is_whole() {
	expect_whole sqlite3 :memory: ".parameter set @rounds $rounds" '.read work.sql'
}

lua_is_whole() {
	expect_whole lua5.4 work.lua "$rounds"
}

python_is_whole() {
	expect_whole /usr/bin/python3 work.py "$rounds"
}

gzip_is_whole() {
	expect_whole gzip -9 -c /usr/lib/x86_64-linux-gnu/libc.so.6
}

a_build_of_many_short_processes_is_whole() {
	cd "$scratch" || exit
	for unit in $(seq "$rounds"); do
		echo "int f$unit(int n) { return n < 2 ? n : f$unit(n - 1) + f$unit(n - 2); }" \
			>"$unit.c"
	done
	expect_whole gcc -O2 -fPIC -shared -o all.so ./*.c
}

# It has next to no tables, and the caller of main() never returns.
musl_is_whole() {
	cd "$scratch" || exit
	cat >sort.c <<-'EOF'
		#include <stdio.h>
		#include <stdlib.h>
		#include <string.h>
		static int compare(const void *a, const void *b) { return strcmp(a, b); }
		int main(void) {
			static char words[40000][16];
			for (int round = 0; round < 12; round++) {
				for (int i = 0; i < 40000; i++)
					snprintf(words[i], 16, "%g",
						 strtod("1.5", NULL) * (i * 7919 % 10007));
				qsort(words, 40000, 16, compare);
			}
		}
	EOF
	musl-gcc -O2 -o musl-sort sort.c
	expect_whole ./musl-sort
}

perf_gets_user_stacks_with_the_tracer_off() {
	share=$(perf_share -g lua5.4 "$here/work.lua" 3)
	echo "$share"
	expect_range 'percent whole' "${share%%.*}" 96
}

set -- sqlite_is_whole lua_is_whole python_is_whole
if [ "${machine#mips}" != "$machine" ]; then
	set -- "$@" perf_gets_user_stacks_with_the_tracer_off
elif [ "$machine" = x86_64 ] && [ -z "$QUICK" ]; then
	set -- "$@" gzip_is_whole a_build_of_many_short_processes_is_whole musl_is_whole
fi
run_tests "$@"
