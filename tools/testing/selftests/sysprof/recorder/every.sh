#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# sysprof-trace record --every, in a guest with one CPU.
. ../tool.sh

# count_files PATTERN
count_files() {
	find . -name "$1" | wc -l
}

# wait_for_files PATTERN LEAST
wait_for_files() {
	until [ "$(count_files "$1")" -ge "$2" ]; do
		kill -0 "$recorder"
		sleep 0.1
	done
}

# The last value of a field in a capture's totals or counts: stored FILE FIELD
# Sysprof's writer leaves scraps of earlier frames in its padding, so whole runs are matched.
stored() {
	grep -aoE ' (start=[0-9]+ end=[0-9]+ duration|cpu=0( [a-z]+=[0-9]+){6} lost)=' "$1" |
		grep -oE " $2=[0-9]+" | sed -n '$s/.*=//p'
}

# Not their weights: that of a thinned sample is of the time on both sides of a cut.
expect_samples_in() {
	fold "$1"
	expect_range "samples in $1" "$(sed -n 's/^\([0-9]*\) samples.*/\1/p' log)" "$2" "$3"
}

# Each capture begins where the one before ends, and together they have all that the kernel took.
expect_no_gap() {
	end='' counted=0
	for file; do
		expect_eq "the start of $file" "$(stored "$file" start)" \
			"${end:-$(stored "$file" start)}"
		end=$(stored "$file" end)
		samples=$(stored "$file" 'cpu=0 samples')
		counted=$((counted + ${samples:-0}))
	done
	fold "$@"
	expect_match log "^$counted samples .* 0 lost"
	expect_eq "warnings in $(cat log)" "$(grep -c warning log)" 0
}

# An idle guest's clock leaps while it waits for a file of its host's.
never_be_idle() {
	nice -n 19 sh -c 'while :; do :; done' &
}

each_interval_has_its_own_samples_and_none_is_dropped() {
	cd "$scratch" || exit
	never_be_idle
	sysprof-trace record --every 0.25 -d 2 -a -- "$chains" 600000 2>summaries
	expect_eq files "$(count_files 'profile*')" 8
	expect_eq summaries "$(grep -c 'Z\.syscap: .* in 0\.250 s' summaries)" 8
	expect_no_gap profile-*.syscap
	expect_chains
	for file in profile-*.syscap; do
		expect_samples_in "$file" 20 300
		expect_eq mode "$(stat -c %a "$file")" 600
	done
}

a_stalled_recorder_still_cuts_by_time() {
	cd "$scratch" || exit
	never_be_idle
	# A stopped recorder cannot end the sampling, so it is continued well before the end.
	sysprof-trace record -q --every 0.2 -d 4 -a -- \
		sh -c "$chains 100; kill -STOP \$PPID; $chains 700; kill -CONT \$PPID; $chains 9000"
	expect_eq files "$(count_files 'profile*')" 20
	expect_no_gap profile-*.syscap
	for file in profile-*.syscap; do
		expect_samples_in "$file" 20 250
	done
}

pprof_files_are_written_into_a_directory() {
	cd "$scratch" || exit
	mkdir out
	sysprof-trace record -q --every 1 -d 2 -f pprof -o out -- "$chains" 600000
	sysprof-trace record -q --every 0.1 -d 0.2 -o out/idle.pb.gz -- sleep 100
	expect_eq files "$(count_files 'profile-*Z.pb.gz') $(count_files 'idle-*Z.pb.gz')" '2 2'
	gzip -t out/*
	zcat out/profile-* >messages
	for text in sixty host "$(uname -n)" process chains cgroup; do
		expect_match messages "$text"
	done
}

only_the_newest_files_stay_across_recordings() {
	cd "$scratch" || exit
	touch profile.syscap profile-mine.syscap other-20200101T000000.000Z.syscap \
		profile-20200101T000000.000Z.syscap profile-20200101T000100.000Z.syscap.part
	sysprof-trace record -q --every 0.1 -d 1 --keep 3 --then echo >all
	expect_eq 'files that were made' "$(wc -l <all)" 10
	expect_eq 'those that stay' "$(echo profile-2*)" "$(tail -n 3 all | xargs)"
	ls profile.syscap profile-mine.syscap other-* >/dev/null
}

no_shell_reads_the_name() {
	cd "$scratch" || exit
	# shellcheck disable=SC2016
	name='-a b;touch hit;$(touch hit)`touch hit`"*'\'
	mkdir 'the copies'
	sysprof-trace record -q --every 0.2 -d 0.4 -o "$name" --then 'cp -t "the copies"'
	[ ! -e hit ] || fail 'the name was run'
	expect_eq files "$(count_files '-a b*.syscap')" 4
	for file in ./"$name"-*; do
		cmp "$file" "the copies/$file"
	done
}

a_slow_command_that_fails_gets_every_file_and_costs_no_sample() {
	cd "$scratch" || exit
	never_be_idle
	mkdir copies
	cat >slow <<-'EOF'
		until [ -e go ]; do sleep 0.1; done
		cut -d' ' -f19,41 /proc/self/stat >priority
		cp "$1" copies
		exit 3
	EOF
	sysprof-trace record -q --every 0.2 -d 2 --keep 2 --then 'sh slow' -a -- \
		"$chains" 600000 2>messages &
	recorder=$!
	wait_for_files '*.syscap' 10
	touch go
	wait $recorder
	expect_eq 'files that stay' "$(echo profile-*)" \
		"$(cd copies && printf '%s\n' * | tail -n 2 | xargs)"
	expect_eq failures "$(grep -c 'failed on profile-.*status 3' messages)" 10
	expect_eq 'words of the delay' "$(grep -c 'falling behind' messages)" 1
	expect_eq 'the nice value and policy' "$(cat priority)" '0 0'
	expect_no_gap copies/*
	expect_stacks folded . 1800
}

a_signal_ends_the_last_file_and_another_leaves_the_command() {
	cd "$scratch" || exit
	never_be_idle
	sysprof-trace record -q --every 100 --then 'touch begun; sleep 1000; echo' 2>messages &
	recorder=$!
	wait_for_files '*.part' 1
	kill $recorder
	wait_for_files begun 1
	expect_eq instances "$(ls $tracing/instances)" ''
	kill $recorder
	status=0
	wait $recorder || status=$?
	expect_eq status $status 1
	expect_match messages 'has not run on the last files'
	expect_no_gap profile-*.syscap
	# Counted, and not timed: the clock leaps while pidof is read from the host.
	tries=0
	while pidof sleep sysprof-trace >left; do
		expect_range "looks at the processes $(cat left)" $((tries += 1)) 1 200
	done
}

# The symbols of "passing" make the recorder drop all names, while "steady" runs on.
names_go_on_when_old_ones_are_dropped() {
	cd "$scratch" || exit
	# Too large for the recorder to keep a copy in its place.
	cp "$chains" early
	truncate -s 2M early
	cp "$here/many-names" passing
	"$chains" 600000 steady &
	sysprof-trace record -q --every 0.5 -a -- sh -c "
		./early 50; sleep 3; ls -l /proc/\$PPID/fd >before
		./passing 200; sleep 1; ls -l /proc/\$PPID/fd >after"
	expect_match before early
	expect_eq 'how often it still has the ended program open' "$(grep -c early after)" 0
	expect_no_gap profile-*.syscap
	expect_stacks folded '^passing;.*;main;sixty;busy$' 30
	expect_stacks folded '^steady;.*;main;sixty;busy$' 300
	expect_stacks folded '^[0-9]+;|^steady;(.*;)?0x' 0 0
}

# Each run is of a file of its own, which is gone before its samples are named.
deleted_programs_keep_their_names_when_old_ones_are_dropped() {
	cd "$scratch" || exit
	sysprof-trace record -q --every 0.3 -- sh -c "
		for run in \$(seq 24); do
			[ \$run = 16 ] && from=$here/many-names || from=$chains
			cp \$from gone; ./gone 150; rm gone
		done" 2>messages
	expect_eq warnings "$(cat messages)" ''
	expect_no_gap profile-*.syscap
	expect_stacks folded '^gone;.*;main;sixty;busy$' 1200
	expect_stacks folded 'gone\+0x[0-9a-f]+;gone\+' 0 0
}

bad_requests_start_nothing() {
	cd "$scratch" || exit
	refused 'need --every' sysprof-trace record --then echo -- touch ran
	refused '0.01 or more' sysprof-trace record --every 0 -- touch ran
	refused 'takes a command' sysprof-trace record --every 1 --then 'true; ' -- touch ran
	refused 'syscap or pprof' sysprof-trace record --every 1 -f html -- touch ran
	refused 'many files' sysprof-trace record --every 1 -o - -- touch ran
	refused 'No such file' sysprof-trace record --every 1 -o missing/ -- touch ran
	for format in syscap pprof; do
		refused 'cannot run' sysprof-trace record --every 1 -f $format -- nosuchcommand
	done
	expect_eq files "$(find . -type f)" ./log
}

a_full_disk_ends_it_and_leaves_whole_files() {
	cd "$scratch" || exit
	mkdir small
	mount -t tmpfs -o size=200k tmpfs small
	"$chains" 600000 &
	refused 'No space left' sysprof-trace record --every 0.2 -o small
	fold small/*.syscap
	umount small
	expect_eq "warnings in $(cat log)" "$(grep -c warning log)" 0
	expect_chains
}

run_tests each_interval_has_its_own_samples_and_none_is_dropped \
	a_stalled_recorder_still_cuts_by_time pprof_files_are_written_into_a_directory \
	only_the_newest_files_stay_across_recordings no_shell_reads_the_name \
	a_slow_command_that_fails_gets_every_file_and_costs_no_sample \
	a_signal_ends_the_last_file_and_another_leaves_the_command \
	names_go_on_when_old_ones_are_dropped \
	deleted_programs_keep_their_names_when_old_ones_are_dropped bad_requests_start_nothing \
	a_full_disk_ends_it_and_leaves_whole_files
