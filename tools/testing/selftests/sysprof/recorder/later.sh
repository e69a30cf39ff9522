#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# record names its samples only after the work, when what they came from may be gone.
# shellcheck disable=SC2317
. ../tool.sh

file_names() {
	find . -type f -printf '%P\n' | sort | xargs
}

no_symbols_are_read_while_the_work_runs() {
	cd "$scratch" || exit
	sysprof-trace record -- sh -c "$chains 600
		cat /proc/\$PPID/maps >maps; cp profile.syscap raw"
	expect_eq 'mappings of the program in the recorder' "$(grep -c chains maps)" 0
	tar tf raw >members
	expect_match members '^cpu0/'
	expect_eq files "$(file_names)" 'maps members profile.syscap raw'
	fold profile.syscap
	expect_chains
	expect_eq warnings "$(grep -c warning log)" 0
}

programs_that_are_deleted_or_replaced_keep_their_names() {
	cd "$scratch" || exit
	cp "$chains" deleted
	cp "$chains" replaced
	cp "$here/chains-other" other
	sysprof-trace record -- sh -c \
		'./deleted 400; rm deleted; ./replaced 400; mv other replaced; ./replaced 400'
	fold
	expect_stacks folded '^deleted;.*;main;sixty;busy$' 150
	expect_stacks folded '^replaced;.*;main;sixty;busy$' 150 300
	expect_stacks folded '^replaced;.*;main;another_name;busy$' 150 300
}

a_program_that_is_rewritten_in_place_keeps_its_names() {
	cd "$scratch" || exit
	cp "$chains" program
	sysprof-trace record -- sh -c "./program 400; cp $here/chains-other program; ./program 400"
	fold
	expect_stacks folded ';main;sixty;busy$' 150 300
	expect_stacks folded ';main;another_name;busy$' 150 300
}

a_container_that_lives_a_tenth_of_a_second_is_named() {
	cd "$scratch" || exit
	mkdir private
	cp "$chains" program
	sysprof-trace record -- sh -c "unshare -mpf sh -c \
		'mount -t tmpfs none private; mv program private; private/program 100'; sleep 1"
	fold
	expect_stacks folded '^program;.*;main;sixty;busy$' 30
}

a_cgroup_that_has_been_removed_keeps_its_path() {
	cd "$scratch" || exit
	mkdir /sys/fs/cgroup/brief
	# shellcheck disable=SC2016
	spin='i=0; while [ $((i += 1)) -lt 5000 ]; do :; done'
	sysprof-trace record -- sh -c "
		sh -c '$spin; echo 0 >/sys/fs/cgroup/brief/cgroup.procs; $spin'
		rmdir /sys/fs/cgroup/brief"
	fold
	all=$(count folded .)
	fold --cgroup /brief
	expect_stacks folded . $((all * 4 / 10)) $((all * 6 / 10))
}

a_capture_can_go_to_a_pipe() {
	cd "$scratch" || exit
	sysprof-trace record -o - -- "$chains" 300 | fold -
	expect_chains
	expect_eq files "$(file_names)" 'folded log'
}

# A reader that is woken for each sample would switch a thousand times a second.
the_recorder_wakes_a_few_times_a_second() {
	cd "$scratch" || exit
	switches="awk '/^voluntary/ { print \$2 }' /proc/\$PPID/status"
	cp "$chains" program
	sysprof-trace record -- sh -c "./program 600; $switches; ./program 2000; $switches" >counts
	expect_range 'wake-ups in 2 s' "$(awk '{ n = $1 - n } END { print n }' counts)" 4 40
}

# An idle guest's clock leaps while it waits for a file of its host's.
nice -n 19 sh -c 'while :; do :; done' &
run_tests no_symbols_are_read_while_the_work_runs \
	programs_that_are_deleted_or_replaced_keep_their_names \
	a_program_that_is_rewritten_in_place_keeps_its_names \
	a_container_that_lives_a_tenth_of_a_second_is_named \
	a_cgroup_that_has_been_removed_keeps_its_path a_capture_can_go_to_a_pipe \
	the_recorder_wakes_a_few_times_a_second
status=$?
kill $!
exit $status
