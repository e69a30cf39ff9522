#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Captures of made-up traces, read by the tool and by both Sysprofs; and Sysprof 48's own.
# shellcheck disable=SC2317
cd ../../../selftests/sysprof/tool || exit
# shellcheck source=tools/testing/selftests/sysprof/tool.sh
. ../tool.sh

sysprof=$SYSPROF_TOP/scripts/sysprof
saved=$SYSPROF_TOP/tools/testing/sysprof/host/saved

# entry TID TEXT
entry() {
	clock=$((clock + 1))
	printf '  task-%d [000] d.h.. %d.%03d000: %s\n' \
		"$1" $((clock / 1000)) $((clock % 1000)) "$2"
}

# begin_trace PERIOD
begin_trace() {
	clock=5000
	entry 0 'sysprof_kernel: version=2 word=8 big_endian=0 stext=ffffffff81000000 '\
'machine="x86_64" release="6.12.0" build_id=-'
	counts "$1" 0
	for id in 10 11; do
		entry $id "sysprof_thread: tid=$id tgid=$id ns_tgid=$id cgroup=0 comm=\"job$id\""
	done
}

# counts PERIOD SAMPLES
counts() {
	entry 0 "sysprof_cpu: period=$1 samples=$2 softirq=0 idle=$2 filtered=0 missed=0 \
throttled=0 lost=0"
}

# sample TID WEIGHT FUNCTION [CONTEXT]
sample() {
	entry "$1" "sysprof_sample: context=${4:-task} space=0 weight=$2 \
kernel=root [$3+0x1 entry+0x2] user=none []"
}

# steady_trace PERIOD FUNCTION SAMPLES
steady_trace() {
	begin_trace "$1"
	for _ in $(seq "$3"); do
		sample 10 1 "$2"
	done
	counts "$1" "$3"
}

# Converts traces to profile.syscap, and expects the same of it as of them.
# The files "old" and "new" get the call graphs of Sysprof 3.46 and 48.
convert() {
	sysprof-trace report -q -o profile.syscap "$@" 2>log || fail "$(cat log)"
	fold "$@"
	mv folded wanted
	grep -v warning log >wanted.log
	fold profile.syscap
	diff wanted folded
	diff wanted.log log
	"$sysprof" 3.46 "$O/graph-3.46" profile.syscap >old
	"$sysprof" 48 "$O/graph-48" profile.syscap >new 2>errors || fail "$(cat errors)"
}

# expect_in_both EXTENDED-REGEX SAMPLES
expect_in_both() {
	expect_stacks old "$1" "$2" "$2"
	expect_stacks new "$1" "$2" "$2"
}

weights_come_back_and_sysprof_sees_each_period() {
	cd "$scratch" || exit
	{
		begin_trace 1000
		sample 10 1 light
		sample 10 7 heavy
		sample 11 7 heavy
		entry 0 'sysprof_overhead: weight=3'
		sample 0 2 receive softirq
		entry 0 'sysprof_overhead: weight=1'
		sample 10 1 light
		counts 1000 5
	} >trace
	convert trace
	expect_match log '^5 samples'
	expect_stacks folded '^\[sysprof\]$' 4 4
	expect_in_both . 22
	expect_in_both 'job10.*;entry;light$' 2
	expect_in_both 'job10.*;entry;heavy$' 7
	expect_in_both 'job11.*;entry;heavy$' 7
	expect_in_both 'softirq.*;entry;receive$' 2
	expect_in_both '\[sysprof\]' 4
}

sysprof_sees_each_period_of_a_wait() {
	cd "$scratch" || exit
	{
		begin_trace 1000
		sample 10 2 work
		sample 10 900 sleep blocked
		sample 11 40 lock blocked
		sample 11 3 lock runnable
		counts 1000 1
	} >trace
	convert trace
	expect_in_both . 945
	expect_in_both 'job10.*;entry;sleep;\[blocked\]$' 900
	expect_in_both 'job11.*;entry;lock;\[blocked\]$' 40
	expect_in_both 'job11.*;entry;lock;\[runnable\]$' 3
}

# All of these would take 64 MB.
sysprof_sees_the_shares_of_too_many_waits() {
	cd "$scratch" || exit
	{
		begin_trace 1000
		sample 10 600000 sleep blocked
		sample 11 300000 lock blocked
		counts 1000 0
	} >trace
	convert trace
	expect_in_both 'job10.*;sleep;\[blocked, 1 sample in 2\]$' 300000
	expect_in_both 'job11.*;lock;\[blocked, 1 sample in 2\]$' 150000
}

mixed_periods_are_weighed_by_time_in_either_order() {
	cd "$scratch" || exit
	steady_trace 1000 slow 30 >slow.txt
	steady_trace 400 fast 75 >fast.txt
	for order in 'slow.txt fast.txt' 'fast.txt slow.txt'; do
		# shellcheck disable=SC2086
		convert $order
		expect_match log '^105 samples'
		expect_stacks folded ';slow_' 75 75
		expect_in_both ';slow$' 75
		expect_in_both ';fast$' 75
	done
	# The copies are not copied again.
	mv profile.syscap first.syscap
	convert first.syscap
	expect_in_both . 150
}

a_trace_with_no_period_gets_none() {
	cd "$scratch" || exit
	printf '  job-10 [000] 5.000000: # %s\n' '0 0 10' '2 4096 0' '3 10 0' >trace
	convert trace
	expect_in_both . 1
}

a_released_capture_keeps_its_period() {
	cd "$scratch" || exit
	steady_trace 1000 other 1 >trace
	fold "$saved/1.0/x86_64-profile.syscap.gz" trace
	expect_stacks folded '^(chains|sysprof-trace);' 156 156
}

guest_frames_keep_their_names_and_markers() {
	cd "$scratch" || exit
	printf '%s\n' 'ffffffff81000000 T _stext' 'ffffffff81000100 T guest_entry' \
		'ffffffff81000200 T guest_work' 'ffffffff81000300 T _etext' >kallsyms
	{
		begin_trace 1000
		for vcpu in 0 1; do
			entry 1$vcpu "sysprof_sample: context=guest space=0 vm=10 vcpu=$vcpu \
root=1000 kernel=root [ffffffff81000210 ffffffff81000110] user=no_rule [401136]"
		done
	} >trace
	convert --guest-kallsyms kallsyms trace
	for vcpu in 0 1; do
		expect_in_both "\\[vm 10\\];\\[vcpu $vcpu\\];\\[truncated: no_rule\\];0x401136;\
.*guest_entry;guest_work\$" 1
	done
}

every_kernel_frame_of_a_real_trace_is_named() {
	cd "$scratch" || exit
	for trace in "$saved"/1.0/*-packed.txt.gz; do
		convert "$trace"
		grep -o '[^;]*_\[k\]' folded | sed 's/_\[k\]//' | sort -u | while read -r name; do
			expect_stacks new ";$name(;|\$)" "$(count folded ";${name}_\\[k\\]")"
		done
		expect_stacks new 'In Kernel' 0 0
		expect_in_both . "$(count folded .)"
		expect_stacks new ';- - Kernel - -;' 10
	done
}

many_processes_have_names_in_several_chunks() {
	cd "$scratch" || exit
	{
		begin_trace 1000
		for pid in $(seq 2100 -1 100); do
			sample "$pid" 1 "work$((pid % 50))"
		done
	} >trace
	convert trace
	expect_in_both ';entry;work[0-9]+$' 2001
	expect_in_both ';work7$' 40
}

a_failure_leaves_both_earlier_files() {
	cd "$scratch" || exit
	steady_trace 1000 work 3 >trace
	echo newer >profile.syscap
	echo older >profile.syscap.old
	refused missing sysprof-trace report -o profile.syscap trace missing
	expect_eq files "$(cat profile.syscap profile.syscap.old | xargs)" 'newer older'
	expect_eq 'all files' "$(find . -type f | wc -l)" 4
	(umask 0 && sysprof-trace report -q -o profile.syscap trace)
	expect_eq 'the file before' "$(cat profile.syscap.old)" newer
	expect_eq mode "$(stat -c %a profile.syscap)" 600
	rm profile.syscap.old
	mkdir profile.syscap.old
	refused 'cannot keep' sysprof-trace report -o profile.syscap trace
}

a_damaged_weight_is_not_read_past() {
	cd "$scratch" || exit
	steady_trace 1000 work 3 >trace
	sysprof-trace report -q -o profile.syscap trace
	sed -i 's/ weight=1 period/ weight=x period/' profile.syscap
	sysprof-trace report profile.syscap >log 2>&1 || :
	expect_match log 'cut short or damaged'
}

# write_48 BUILD-ID PERIOD
write_48() {
	[ -e program ] || cp "$O/write-48" program
	printf '%s\n' 'ffffffff9a000000 T _stext' 'ffffffff9a000100 T core_work' \
		'ffffffff9a000200 T _etext' 'ffffffffc0001000 t module_work	[nf_nat]' \
		'ffffffffc0001100 t module_other	[nf_nat]' | gzip >kallsyms.gz
	"$sysprof" 48 "$O/write-48" "$PWD/program" "$1" kallsyms.gz "$2" >own.syscap
}

sysprof_48s_capture_is_read_whole_with_its_kallsyms() {
	cd "$scratch" || exit
	write_48 "$(build_id "$O/write-48")" 1000
	fold own.syscap
	expect_stacks folded '^subject;.*;main;core_work_\[k\];module_work_\[k\]$' 100 100
	expect_match log '^100 samples .* 7 lost'
	expect_eq "warnings in $(cat log)" "$(grep -c warning log)" 0
}

its_build_ids_refuse_another_program_and_find_the_right_one() {
	cd "$scratch" || exit
	write_48 "$(build_id "$O/graph-48")" 1000
	fold own.syscap
	expect_stacks folded ';main;' 0 0
	expect_match log 'the build ID of .*/program differs'
	id=$(build_id program)
	write_48 "$id" 1000
	mkdir -p "root/usr/lib/debug/.build-id/${id%"${id#??}"}"
	mv program "root/usr/lib/debug/.build-id/${id%"${id#??}"}/${id#??}.debug"
	fold --sysroot root own.syscap
	expect_stacks folded ';main;' 100 100
	write_48 'stray bytes' 1000
	fold own.syscap
	expect_stacks folded ';main;' 100 100
	expect_match log unverified
}

its_period_is_measured() {
	cd "$scratch" || exit
	steady_trace 1000 work 40 >trace
	write_48 '' 400
	fold own.syscap trace
	expect_stacks folded '^subject;' 100 100
	expect_stacks folded '^job10;' 100 100
	# A CPU that mostly idles.
	write_48 '' 7000
	fold own.syscap
	expect_match log 'Period: 1000 us'
}

run_tests sysprof_sees_each_period_of_a_wait sysprof_sees_the_shares_of_too_many_waits \
	weights_come_back_and_sysprof_sees_each_period \
	mixed_periods_are_weighed_by_time_in_either_order a_trace_with_no_period_gets_none \
	a_released_capture_keeps_its_period guest_frames_keep_their_names_and_markers \
	every_kernel_frame_of_a_real_trace_is_named many_processes_have_names_in_several_chunks \
	a_failure_leaves_both_earlier_files a_damaged_weight_is_not_read_past \
	sysprof_48s_capture_is_read_whole_with_its_kallsyms \
	its_build_ids_refuse_another_program_and_find_the_right_one its_period_is_measured
