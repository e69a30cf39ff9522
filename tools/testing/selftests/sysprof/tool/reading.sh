#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Traces as people save them give the same profile, or a message that says why not.
# shellcheck disable=SC2086
. ../tool.sh
save_traces

# same_profile ORIGINAL VARIANT
same_profile() {
	fold $names "$1"
	expect_chains
	mv folded wanted
	fold $names "$2"
	diff wanted folded
}

samples_in() {
	fold $names "$1"
	sed -n 's/^\([0-9]*\) samples in .*/\1/p' log
}

# The sum of the weights of the samples and overhead in the lines that match.
# periods_in FILE [REGEX]
periods_in() {
	grep -a -- "${2:-.}" "$1" | awk '/: sysprof_(sample|overhead): / {
		sum += match($0, / weight=/) ? substr($0, RSTART + RLENGTH) + 0 : 1
	} END { print sum + 0 }'
}

both_streams_give_the_chains_and_the_kernel() {
	cd "$scratch" || exit
	for mode in 0 1; do
		fold $names "$saved/trace$mode"
		expect_chains
		expect_stacks folded \
			'^chains;_?_start;.*;main;in_kernel;[_a-z]*read;.*;vfs_read_\[k\];' 1
		summary='^[0-9]+ samples in [0-9.]+ s, [0-9.]+% whole stacks'
		expect_match log "$summary, 0 lost, [0-9]+ throttled\$"
		expect_match log '^CPU 0: +[0-9.]+% busy, +[0-9.]+% softirq, +[0-9.]+% idle$'
	done
	expect_eq periods "$(count folded .)" "$(periods_in "$saved/trace1")"
	expect_match log "^$(grep -c sysprof_sample: "$saved/trace1") samples in "
}

column_options_change_nothing() {
	cd "$scratch" || exit
	for file in "$saved"/trace[01].noirq-info "$saved"/trace[01].record-tgid \
		"$saved"/trace[01].latency-format; do
		same_profile "${file%.*}" "$file"
	done
}

trace_dat_gives_the_same_profile() {
	cd "$scratch" || exit
	for mode in 0 1; do
		same_profile "$saved/trace$mode" "$saved/trace$mode.dat"
	done
	fold "$saved/trace1.dat"
	expect_stacks folded 'vfs_read_\[k\]' 1
}

raw_pages_in_a_tar_are_read() {
	cd "$scratch" || exit
	tar tf "$saved/trace.tar" >members
	expect_match members '^cpu0/'
	expect_match members '^format/sysprof_overhead$'
	expect_match members '^hostname$'
	fold $names "$saved/trace.tar"
	expect_chains
	head -c $(($(wc -c <"$saved/trace.tar") - 9000)) "$saved/trace.tar" >cut.tar
	fold $names cut.tar
	expect_match log 'cut short'
}

a_capture_keeps_the_profile_and_needs_no_files() {
	cd "$scratch" || exit
	fold $names "$saved/trace0"
	mv folded wanted
	grep -v warning log >wanted.log
	sysprof-trace report -q $names -f syscap -o - "$saved/trace0" | gzip >capture.gz
	mv "$saved/chains" .
	fold - <capture.gz
	mv chains "$saved"
	diff wanted folded
	diff wanted.log log
}

a_serial_log_gives_the_same_profile() {
	cd "$scratch" || exit
	for mode in 0 1; do
		{
			printf '\357\273\277U-Boot\0\0\377\r\nroot@box:~# cat trace\r\n'
			awk 'NR % 7 == 0 { print "[   12.345678] br-lan: port 1(eth0) is up" }
			     NR % 11 == 0 { printf "\033[0m[2026-01-01 10:00:00] " } { print }' \
				"$saved/trace$mode" | sed 's/$/\r/'
			printf 'root@box:~# '
		} >serial
		same_profile "$saved/trace$mode" serial
		gzip -f serial
		same_profile "$saved/trace$mode" serial.gz
	done
}

announcements_may_come_last() {
	cd "$scratch" || exit
	grep sysprof_sample: "$saved/trace1" >late
	grep -v sysprof_sample: "$saved/trace1" >>late
	fold $names late
	expect_chains
	expect_stacks folded ';0x[0-9a-f]*;' 0 0
}

a_wrapped_buffer_is_named_and_its_loss_counted() {
	cd "$scratch" || exit
	fold $names "$saved/wrapped"
	expect_stacks folded ';main;sixty;busy$' 10
	expect_match log ' [1-9][0-9]* lost'
}

# Whatever is damaged, each stack that is left is one of the true ones.
expect_no_new_stacks() {
	sed 's/ [0-9]*$//' wanted >known
	expect_eq 'new stacks' "$(sed 's/ [0-9]*$//' folded | grep -avxFf known)" ''
}

a_torn_sample_is_dropped_and_counted() {
	cd "$scratch" || exit
	whole=$(samples_in "$saved/trace0")
	mv folded wanted
	for entry in '# 0 0 ' '# 2 [0-9]* 0$' '# 2 [0-9]* [1-9]' '# 3 ' 'sysprof_context:'; do
		awk -v entry=": $entry" '$0 ~ entry && ++seen == 100 { next } { print }' \
			"$saved/trace0" >torn
		expect_eq "samples without one '$entry'" "$(samples_in torn)" $((whole - 1))
		expect_match log ', 1 torn'
		expect_no_new_stacks
	done

	whole=$(samples_in "$saved/trace1")
	mv folded wanted
	awk '/sysprof_sample:.* user=root / && ++seen == 100 {
		sub(/user=root .../, "&[ 9.1] eth0: link up\n") } 1' "$saved/trace1" >torn
	expect_eq 'samples with one interrupted' "$(samples_in torn)" $((whole - 1))
	expect_match log ', 1 torn'
	expect_no_new_stacks
}

text_may_be_cut_at_any_byte() {
	cd "$scratch" || exit
	for mode in 0 1; do
		fold $names "$saved/trace$mode"
		mv folded wanted
		size=$(wc -c <"$saved/trace$mode")
		for less in 0 7 19 33 58 71 101 150; do
			head -c $((size / 2 - less)) "$saved/trace$mode" >short
			fold $names short
			expect_no_new_stacks
		done
		tail -c $((size / 2)) "$saved/trace$mode" >short
		expect_range 'samples in the second half' "$(samples_in short)" 50
	done
}

unusable_forms_are_named() {
	cd "$scratch" || exit
	refused 'context-info' sysprof-trace report "$saved/trace1.nocontext-info"
	refused 'options/hex' sysprof-trace report "$saved/trace0.hex"
	refused 'not a trace' sysprof-trace report "$chains"
	refused 'is empty' sysprof-trace report /dev/null
	refused 'No such file' sysprof-trace report missing
	printf '# tracer: function\n' >other
	refused 'of the function tracer' sysprof-trace report other
	sed 's/version=[0-9]* /version=9 /' "$saved/trace1" >later
	refused 'format 9' sysprof-trace report later
	refused 'first 16 MiB' sh -c 'ulimit -v 400000; timeout 20 sysprof-trace report /dev/zero'
	fold "$saved/trace0.raw"
	expect_match log 'options/raw'
	expect_eq samples "$(count folded .)" "$(grep -c ' # 3 ' "$saved/trace0.raw")"
}

filters_choose_samples() {
	cd "$scratch" || exit
	all=$(periods_in "$saved/trace1")
	pid=$(sed -n 's/.* tgid=\([0-9]*\) .*comm="chains"/\1/p' "$saved/trace1" | head -n 1)
	fold $names -p "$pid" "$saved/trace1"
	expect_eq 'by PID' "$(count folded .)" \
		"$(periods_in "$saved/trace1" "-$pid  *\[.*sysprof_sample: context=task")"
	fold $names --comm 'cha*' "$saved/trace1"
	expect_eq 'by name' "$(count folded .)" "$(count folded '^chains;')"
	expect_chains
	fold $names -C 0 "$saved/trace1"
	expect_eq 'by CPU' "$(count folded .)" "$(periods_in "$saved/trace1" '\[000\]')"
	fold $names --time ,+0.2 "$saved/trace1"
	early=$(count folded .)
	expect_range early "$early" 1 $((all - 1))
	fold $names --time +0.2, "$saved/trace1"
	expect_eq 'early and late' $((early + $(count folded .))) "$all"
	fold $names --cgroup /elsewhere "$saved/trace1"
	expect_match log 'none of the'
}

a_diff_shows_what_changed() {
	cd "$scratch" || exit
	grep -v 'kernel=root' "$saved/trace1" >user-only
	sysprof-trace report $names --diff -n 0 "$saved/trace1" user-only >table
	expect_match table '^Before: '
	expect_match table ' -[0-9.]+.* vfs_read$'
}

ctrl_c_finishes_a_capture_from_a_pipe() {
	cd "$scratch" || exit
	mkfifo pipe
	env --default-signal=INT sysprof-trace report -q $names -f syscap -o piped.syscap - <pipe &
	exec 3>pipe
	# More than a pipe holds, so the reader has begun when this ends.
	cat "$saved/trace0" >&3
	kill -INT $!
	wait $!
	same_profile "$saved/trace0" piped.syscap
	expect_eq warnings "$(grep -c 'cut short' log)" 0
}

run_tests both_streams_give_the_chains_and_the_kernel column_options_change_nothing \
	trace_dat_gives_the_same_profile raw_pages_in_a_tar_are_read \
	a_capture_keeps_the_profile_and_needs_no_files a_serial_log_gives_the_same_profile \
	announcements_may_come_last a_wrapped_buffer_is_named_and_its_loss_counted \
	a_torn_sample_is_dropped_and_counted text_may_be_cut_at_any_byte unusable_forms_are_named \
	filters_choose_samples a_diff_shows_what_changed ctrl_c_finishes_a_capture_from_a_pipe
