#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Code that changes while it is recorded has the name that it had when it was sampled.
# shellcheck disable=SC2317
. ../tool.sh

record() {
	sysprof-trace record -q -o capture "$@" >/dev/null 2>log || fail "$(cat log)"
	rm -rf /tmp/perf-*.map dumps
	fold capture
}

# expect_rounds LEAST: each function has that many of its 300 samples, and none of the other's.
expect_rounds() {
	expect_stacks folded ';run_even;jit_even$' "$1" 330
	expect_stacks folded ';run_odd;jit_odd$' "$1" 330
	expect_stacks folded ';run_even;jit_odd$|;run_odd;jit_even$' 0 0
}

a_maps_lines_hold_from_when_they_were_written() {
	cd "$scratch" || exit
	record -- "$here/rejit" map
	expect_rounds 250
}

lines_that_were_buffered_are_called_ambiguous() {
	cd "$scratch" || exit
	record -- "$here/rejit" buffered
	expect_rounds 0
	expect_stacks folded ';\[ambiguous: jit_even \| jit_odd\]$' 500
}

a_jitdump_is_found_and_its_times_are_used() {
	cd "$scratch" || exit
	mkdir dumps
	record -- "$here/rejit" dump
	expect_rounds 270
	expect_stacks folded ambiguous 0 0
}

a_map_that_a_container_writes_as_it_exits_is_in_the_capture() {
	cd "$scratch" || exit
	record -- unshare -mpf sh -c "mount -t tmpfs none /tmp; exec $here/rejit at-exit"
	expect_stacks folded ';run_even;jit_even$' 500
}

a_replaced_library_with_no_build_id_keeps_its_names() {
	cd "$scratch" || exit
	cp "$here/one.so" lib.so
	cp "$here/two.so" new.so
	mkfifo loaded
	"$here/user" ./lib.so 60000 >loaded &
	read -r _ <loaded
	mv new.so lib.so
	record -p $! -d 0.5
	expect_stacks folded ';entry;version_one$' 200
	expect_stacks folded version_two 0 0
}

a_library_that_is_overwritten_in_place_never_lends_its_names() {
	cd "$scratch" || exit
	cp "$here/one.so" lib.so
	record -- sh -c "$here/user ./lib.so 400; cp $here/two.so lib.so"
	expect_stacks folded ';(version_one|lib.so\+0x[0-9a-f]+)$' 300
	expect_stacks folded version_two 0 0
}

a_new_program_that_is_overwritten_in_place_keeps_its_names() {
	cd "$scratch" || exit
	# An idle guest's clock runs fast under --icount, and the program must stay new.
	date -s '+1 year' >/dev/null
	cp "$here/user" program
	date -s '-1 year' >/dev/null
	record -- sh -c "./program $here/one.so 400; cp $here/rejit program"
	expect_stacks folded ';main;entry;version_one$' 300
}

# As Go programs are, in containers. Writing to a file of the image copies it up.
a_program_with_no_build_id_is_named_on_an_overlay_that_has_gone() {
	cd "$scratch" || exit
	mkdir lower upper merged
	record -- unshare -m sh -ec "mount -t tmpfs none lower; mount -t tmpfs none upper
		mkdir upper/files upper/work; cp $here/one.so $here/two.so lower
		mount -t overlay none merged \
			-o lowerdir=lower,upperdir=upper/files,workdir=upper/work
		touch merged/two.so; $here/user merged/one.so 500; $here/user merged/two.so 500"
	expect_stacks folded ';entry;version_one$' 400
	expect_stacks folded ';entry;version_two$' 400
}

run_tests a_maps_lines_hold_from_when_they_were_written \
	lines_that_were_buffered_are_called_ambiguous a_jitdump_is_found_and_its_times_are_used \
	a_map_that_a_container_writes_as_it_exits_is_in_the_capture \
	a_replaced_library_with_no_build_id_keeps_its_names \
	a_library_that_is_overwritten_in_place_never_lends_its_names \
	a_new_program_that_is_overwritten_in_place_keeps_its_names \
	a_program_with_no_build_id_is_named_on_an_overlay_that_has_gone
