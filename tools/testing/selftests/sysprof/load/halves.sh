#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# In a guest: records halves in each of the README's ways, into WAY-CASE.trace.
#
#	halves.sh MILLISECONDS WAY...
set -e
# shellcheck source=tools/testing/selftests/sysprof/lib.sh
. ./lib.sh
out=$PWD
ms=$1
shift
cp halves hop.so nothing /run
cd /run

# with_cat PACKED PERIOD COMMAND...
with_cat() {
	packed=$1
	echo "$2" >"$(controls)/sysprof_sample_period"
	shift 2
	echo 1 >$tracing/options/event-fork
	# No process has this ID, so nothing is sampled until the command begins.
	echo 32000 >$tracing/set_event_pid
	sampling_on
	[ "$packed" = 1 ] || echo 0 >$tracing/sysprof_packed
	cat $tracing/trace_pipe >trace &
	reader=$!
	sh -c 'echo $$ >"$0/set_event_pid"; exec "$@"' $tracing "$@"
	sampling_off
	await_reader $reader
	end_session
}

# run WAY CASE PERIOD KIND MILLISECONDS
run() {
	case $1 in
	classic) with_cat 0 "$3" ./halves "$4" "$5" ;;
	packed)  with_cat 1 "$3" ./halves "$4" "$5" ;;
	record)  sysprof-trace record -q --period "$3" -o trace -- ./halves "$4" "$5" ;;
	esac
	cat trace >"$out/$1-$2.trace"
	rm -f trace hop-*
}

for way; do
	run "$way" short 1000 short "$ms"
	run "$way" deep 1000 deep "$ms"
	run "$way" libraries 1000 libraries "$ms"
	run "$way" fast 100 deep "$ms"
done

# The reader gets a seventeenth of the CPU.
with_cat "$([ "$1" = classic ] && echo 0 || echo 1)" 1000 \
	sh -c "for _ in \$(seq 16); do ./halves nested $((ms / 6)) & done; wait"
cat trace >"$out/$1-crowd.trace"
