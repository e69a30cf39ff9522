#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Made-up traces of a real program, as pprof and as perf script.
# shellcheck disable=SC2317
saved=$(cd ../saved/1.0 && pwd)
cd ../../../selftests/sysprof/tool || exit
# shellcheck source=tools/testing/selftests/sysprof/tool.sh
. ../tool.sh

pprof() {
	PATH=$PATH:/usr/lib/go/bin go tool pprof "$@"
}

# entry TID MILLISECONDS TEXT
entry() {
	printf 'task-%d [000] d.h.. 5.%03d000: sysprof_%s\n' "$1" "$2" "$3"
}

# thread TID PID NAME
thread() {
	entry "$1" 0 "thread: tid=$1 tgid=$2 ns_tgid=$2 cgroup=7 comm=\"$3\""
}

# sample TID MILLISECONDS WEIGHT FRAMES [KERNEL-STACK]
sample() {
	entry "$1" "$2" "sample: context=task space=1 weight=$3 kernel=${5:-none []} user=root [$4]"
}

# begin_trace PERIOD
begin_trace() {
	entry 0 0 'kernel: version=2 word=8 big_endian=0 stext=ffffffff81000000 '\
'machine="x86_64" release="0" build_id=-'
	entry 0 0 "cpu: period=$1 samples=0 softirq=0 idle=0 filtered=0 missed=0 throttled=0 lost=0"
	entry 0 0 'space: space=1 mnt_ns=1 cgroup=7 cgroup_path="/shop.slice" root=""'
	thread 10 10 server
	thread 11 10 worker
}

# mapping START END OFFSET BUILD-ID PATH
mapping() {
	entry 10 0 "mapping: space=1 start=$1 end=$2 offset=$3 dev=0:0 inode=0 flags=0 \
build_id=$4 path=\"$5\""
}

# Writes "trace", in which the loader runs first: trace_program BASE LINKER-OPTION
trace_program() {
	cd "$scratch" || exit
	cat >program.c <<-END
		int hot(int x)
		{
		return x * 12345;
		}
		int main(int argc, char **argv)
		{
		return hot(argc);
		}
	END
	gcc -g -O0 -Wl,--build-id "$2" program.c -o program
	base=$1
	code=$(readelf -lW program | awk '$1 == "LOAD" && $8 == "E" { print $3 }')
	multiply=$(objdump -d program | sed -n 's/^ *\([0-9a-f]*\):.*imul.*/\1/p')
	call=$(objdump -d program | sed -n 's/^ *\([0-9a-f]*\):.*call.*<hot>/\1/p')
	frames=$(printf '%x %x' $((base + 0x$multiply)) $((base + 0x$call + 5)))
	{
		begin_trace 1000
		mapping 7f0000001000 7f0000002000 1000 - /missing/ld-linux-x86-64.so.2
		mapping "$(printf %x $((base + code)))" "$(printf %x $((base + code + 4096)))" \
			1000 "$(build_id program)" "$PWD/program"
		sample 10 1 1 7f0000001010
		sample 11 31 30 "$frames"
		sample 10 39 8 "$frames" 'root [vfs_read+0x1]'
		entry 0 41 'overhead: weight=2'
	} >trace
}

expect_code_and_source() {
	pprof -top "$1" >top
	expect_match top '^File: program$'
	pprof -disasm hot "$1" >code
	expect_match code '^ +30ms +38ms +[0-9a-f]+: IMUL'
	pprof -list '^(hot|main)$' "$1" >source
	expect_match source '^ +30ms +38ms +3:return x \* 12345;'
	expect_match source '^ +\. +38ms +7:return hot\(argc\);'
}

pprof_finds_the_programs_code_and_source() {
	for layout in '0x555555554000 -pie' '0 -no-pie'; do
		# shellcheck disable=SC2086
		trace_program $layout
		sysprof-trace report -o profile.pb.gz trace 2>log
		expect_code_and_source profile.pb.gz
		sysprof-trace report -q -o profile.syscap trace 2>log
		sysprof-trace report -o capture.pb.gz profile.syscap 2>log
		expect_code_and_source capture.pb.gz
	done
}

pprof_has_cpu_and_wall_time() {
	trace_program 0 -no-pie
	entry 10 500 "sample: context=blocked space=1 weight=400 kernel=root [schedule+0x1] \
user=root [$frames]" >>trace
	sysprof-trace report -o profile.pb.gz trace 2>log
	pprof -top profile.pb.gz >top
	expect_match top '^Type: wall$'
	expect_match top '^ +400ms .* \[blocked\]$'
	expect_match top '^ +30ms .* 438ms +[0-9.]+% +hot$'
	pprof -top -sample_index=cpu profile.pb.gz >top
	expect_match top 'of 41ms total'
	pprof -top -tagfocus=state=blocked profile.pb.gz >top
	expect_match top 'accounting for 400ms'
}

pprof_has_the_weights_and_labels() {
	trace_program 0 -no-pie
	sysprof-trace report -o profile.pb.gz trace 2>log
	pprof -top -sample_index=samples profile.pb.gz >top
	expect_match top 'of 41 total'
	expect_match top '^ +30 .* 38 +[0-9.]+% +hot$'
	expect_match top '^ +2 .* \[sysprof\]$'
	pprof -tags profile.pb.gz | xargs >tags
	expect_match tags 'process: Total 41.0ms 39.0ms \([0-9. ]+%\): server '
	expect_match tags 'thread: Total 41.0ms 30.0ms \([0-9. ]+%\): worker '
	expect_match tags 'cgroup: Total 39.0ms 39.0ms \([0-9. ]+%\): /shop.slice'
}

pprof_is_dated_and_names_the_host() {
	trace_program 0 -no-pie
	touch -d '2025-03-04 05:06:07.541 UTC' trace
	sysprof-trace report -q -o profile.syscap trace 2>log
	for input in trace profile.syscap; do
		sysprof-trace report -o profile.pb.gz $input 2>log
		TZ=UTC pprof -raw profile.pb.gz >raw
		expect_match raw '^Time: 2025-03-04 05:06:07.5 '
	done

	sysprof-trace report -o profile.pb.gz "$saved/x86_64-trace.dat.gz" 2>log
	pprof -raw profile.pb.gz >raw
	expect_match raw 'host:\[\(none\)\]'
	echo gateway >hostname
	zcat "$saved/router-pages.tar.gz" >pages.tar
	tar -rf pages.tar hostname
	sysprof-trace report -o profile.pb.gz pages.tar 2>log
	pprof -raw profile.pb.gz >raw
	expect_match raw 'host:\[gateway\]'
}

# Folds perf script's text by the patterns that its readers use, with each record's period.
collapse() {
	perl -00 -ne '
		my ($head, @lines) = split /\n/;
		my ($comm) = $head =~ /^([^\s#].+?)\s+\d+\/?\d*\s+/ or die "bad header: $head";
		my ($period) = $head =~ /:\s*(\d+)\s+cpu-clock:$/ or die "no period: $head";
		my @stack = map {
			my ($name, $file) = /^\s*\w+\s*(.+) \((\S*)\)$/ or die "bad frame: $_";
			$name =~ s/\+0x[\da-f]+$//;
			$file eq "[kernel.kallsyms]" ? "${name}_[k]" : $name
		} reverse @lines;
		$sum{join ";", $comm, @stack} += $period;
		END { print "$_ $sum{$_}\n" for keys %sum }' "$@" | LC_ALL=C sort
}

expect_same_as_folded() {
	fold "$@"
	sysprof-trace report -f perf-script -o script "$@" 2>script.log
	diff log script.log
	collapse script >collapsed
	LC_ALL=C sort folded | diff - collapsed
	expect_eq records "$(grep -c cpu-clock: script)" "$(count folded .)"
	sed -n 's/.* \([0-9.]*\): .*cpu-clock:$/\1/p' script | sort -nc
}

perf_script_has_the_folded_counts_in_time_order() {
	trace_program 0 -no-pie
	expect_same_as_folded trace
	expect_match script '^worker +10/11 +\[000\] +5\.002000: +1 cpu-clock:$'
	expect_match script '^worker +10/11 +\[000\] +5\.031000: +1 cpu-clock:$'
	# These have deferred samples, which are written long after their time.
	for file in x86_64-packed.txt x86_64-profile.syscap mipsel-pages.tar; do
		expect_same_as_folded "$saved/$file.gz"
	done
}

perf_script_counts_in_the_shortest_period() {
	cd "$scratch" || exit
	for period in 1000 1500; do
		{
			begin_trace $period
			for time in $(seq 10 10 200); do
				sample 10 "$time" 1 $period
			done
		} >every-$period
	done
	expect_same_as_folded every-1000 every-1500
	expect_eq profile "$(xargs <collapsed)" 'server;0x1000 20 server;0x1500 30'
}

perf_script_keeps_odd_names_apart_from_its_fields() {
	cd "$scratch" || exit
	{
		begin_trace 1000
		mapping 1000 2000 0 - '/my files/a b'
		tid=20
		for name in 'pool 7' '#1' ' x' 'a\x0ab'; do
			tid=$((tid + 1))
			thread $tid $tid "$name"
			sample $tid $tid 1 1010
		done
	} >trace
	sysprof-trace report -o profile.perf trace 2>log
	collapse profile.perf >collapsed
	printf '%s;a b+0x10 1\n' '\x20x' '\x231' 'a\x0ab' 'pool\x207' | diff - collapsed
}

run_tests pprof_has_cpu_and_wall_time \
	pprof_finds_the_programs_code_and_source pprof_has_the_weights_and_labels \
	pprof_is_dated_and_names_the_host perf_script_has_the_folded_counts_in_time_order \
	perf_script_counts_in_the_shortest_period perf_script_keeps_odd_names_apart_from_its_fields
