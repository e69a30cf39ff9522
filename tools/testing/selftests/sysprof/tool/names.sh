#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Where names come from, in a guest.
. ../tool.sh
export UNTIL_SAMPLED=1

record() {
	sysprof-trace record "$@" 2>record.log
	fold
}

# Saves the text of a command's profile in "trace".
trace() {
	sampling_on
	"$@"
	sampling_off
	cat $tracing/trace >trace
	end_session
}

any_linkers_layout_is_named() {
	cd "$scratch" || exit
	for build in lld static no-id; do
		record -- "$chains-$build" 1000
		expect_chains
		expect_eq warnings "$(grep -c warning record.log)" 0
	done
}

the_vdso_is_named() {
	cd "$scratch" || exit
	record -- "$chains" 1500
	expect_stacks folded ';milliseconds;clock_gettime;(__vdso_|__kernel_)?clock_gettime$' 1
}

a_program_that_execs_keeps_both_sets_of_names() {
	cd "$scratch" || exit
	record -- sh -c "$chains 600; exec $chains-other 600"
	expect_stacks folded '^chains;.*;main;sixty;busy$' 30
	expect_stacks folded '^chains-other;.*;main;another_name;busy$' 30
}

a_deleted_program_is_named_while_it_runs() {
	cd "$scratch" || exit
	cp "$chains" gone
	./gone 600000 &
	until [ "$(cat /proc/$!/comm)" = gone ]; do sleep 0.1; done
	rm gone
	record -p $! -d 4
	kill $!
	expect_chains
}

a_file_with_another_build_id_is_never_used() {
	cd "$scratch" || exit
	cp "$chains" program
	trace ./program 600
	cp "$chains-other" program
	fold trace
	expect_match log "the build ID of $scratch/program differs"
	expect_stacks folded 'another_name|;busy(;|$)' 0 0
	expect_stacks folded ';program\+0x[0-9a-f]+$' 100
	mkdir -p sysroot/anywhere
	cp "$chains" sysroot/anywhere/program
	fold --sysroot sysroot trace
	expect_chains
}

a_file_with_no_build_id_is_matched_by_layout_and_marked() {
	cd "$scratch" || exit
	cp "$chains-no-id" program
	trace ./program 600
	sysprof-trace report --table trace >table 2>log
	expect_match log 'program has no build ID.*unverified'
	expect_match table 'program \(unverified\) +busy$'
	cp "$chains-static" program
	fold trace
	expect_match log 'another layout'
	rm program
	fold trace
	expect_match log 'program: it is missing'
}

a_stripped_function_is_one_frame() {
	cd "$scratch" || exit
	strip -o program "$chains"
	record -- ./program 1000
	start=$(nm "$chains" | sed -n 's/^0*\(.*\) t busy$/\1/p')
	expect_stacks folded ";program\\+0x$start\$" 150
}

a_file_with_no_section_headers_has_its_dynamic_symbols() {
	cd "$scratch" || exit
	cp "/lib/$(uname -m)-linux-gnu/libc.so.6" .
	for field in 40 44 60; do
		printf '\0\0\0\0' | dd of=libc.so.6 bs=1 seek=$field conv=notrunc status=none
	done
	record -- env LD_LIBRARY_PATH=. "$chains" 1000
	expect_stacks folded '^chains;_start;__libc_start_main;' 100
}

debug_files_are_found_by_link_by_build_id_and_by_debuginfod() {
	cd "$scratch" || exit
	objcopy --only-keep-debug "$chains" program.debug
	objcopy --strip-all --add-gnu-debuglink=program.debug "$chains" program
	trace ./program 600
	fold trace
	expect_chains

	id=$(build_id program)
	folder=sysroot/usr/lib/debug/.build-id/$(echo "$id" | cut -c1-2)
	mkdir -p "$folder" "server/buildid/$id"
	mv program.debug "server/buildid/$id/debuginfo"
	fold trace
	expect_stacks folded ';busy(;|$)' 0 0
	cp "server/buildid/$id/debuginfo" "$folder/$(echo "$id" | cut -c3-).debug"
	fold --sysroot sysroot trace
	expect_chains

	mv program "server/buildid/$id/executable"
	fold --sysroot sysroot trace
	expect_chains
	export DEBUGINFOD_URLS="file://$scratch/server" DEBUGINFOD_CACHE_PATH="$scratch/cache"
	fold trace
	expect_chains
}

inlined_frames_and_lines_come_on_request() {
	cd "$scratch" || exit
	record -- "$chains" 1000
	expect_stacks folded count_down 0 0
	fold --inline
	expect_stacks folded ';main;sixty;busy;count_down$' 30
	line=$(grep -n 'count_down(tenths' "$here/chains.c" | cut -d: -f1)
	fold --inline --lines
	expect_stacks folded ";busy \\(chains.c:$line\\);count_down \\(chains.c:[0-9]+\\)\$" 100
}

cxx_and_rust_are_demangled() {
	cd "$scratch" || exit
	record -- "$here/mangled"
	expect_stacks folded \
		';shop::Order<int>::total\(int const&\);shop::stock::count;shop::stock::sort$' 20
	fold --no-demangle
	expect_stacks folded ';_ZN4shop5OrderIiE5totalERKi;' 20
}

generated_code_is_named_from_its_perf_map() {
	cd "$scratch" || exit
	record -- "$here/jit"
	expect_stacks folded ';main;JS:\*hot loop app.js:1$' 20
}

a_containers_files_and_pids_resolve() {
	cd "$scratch" || exit
	mkdir private
	record -- unshare -mpf sh -c "mount -t tmpfs none private; cp $chains $here/jit private
		mount -t tmpfs none /run; mount --move private /run; mount -t tmpfs none /tmp
		/run/chains 100; /run/chains 600; /run/jit; true"
	expect_chains
	expect_stacks folded 'JS:\*hot loop' 20
}

run_tests any_linkers_layout_is_named the_vdso_is_named \
	a_program_that_execs_keeps_both_sets_of_names a_deleted_program_is_named_while_it_runs \
	a_file_with_another_build_id_is_never_used \
	a_file_with_no_build_id_is_matched_by_layout_and_marked a_stripped_function_is_one_frame \
	a_file_with_no_section_headers_has_its_dynamic_symbols \
	debug_files_are_found_by_link_by_build_id_and_by_debuginfod \
	inlined_frames_and_lines_come_on_request cxx_and_rust_are_demangled \
	generated_code_is_named_from_its_perf_map a_containers_files_and_pids_resolve
