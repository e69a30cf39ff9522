#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# scripts/vm, on the target $1, which has a shell.
# shellcheck disable=SC2317,SC2016
top=$(cd ../../../../.. && pwd)
# shellcheck source=../../../selftests/sysprof/lib.sh
. "$top/tools/testing/selftests/sysprof/lib.sh"
target=$1
# A MIPS guest needs --icount, which rules out --parallel.
case $target in
mips*) clock=--icount=4 parallel='' ;;
*)     clock='' parallel=--parallel ;;
esac

# boot WANTED-STATUS ARGUMENT...
boot() {
	wanted=$1 status=0
	shift
	"$top/scripts/vm" -t "$target" ${clock:+"$clock"} "$@" >"$scratch/out" 2>"$scratch/err" ||
		status=$?
	expect_eq "status, after '$(cat "$scratch/err")'" $status "$wanted"
}

passes_arguments_output_and_status_through() {
	head -c 300000 /dev/urandom >"$scratch/data"
	boot 3 --dir "$scratch" sh -c 'cat data >/dev/stdout; printf "<%s>" "$@" >&2; exit 3' \
		sh 'a b' '' '$c"' -t
	cmp "$scratch/data" "$scratch/out"
	expect_eq 'standard error' "$(cat "$scratch/err")" '<a b><><$c"><-t>'
}

runs_as_root_in_the_current_folder() {
	mkdir "$scratch/a, b"
	cd "$scratch/a, b"
	boot 0 ${parallel:+"$parallel"} -c 1 --append colour=blue --env 'SHAPE=a circle' '
		echo "$(id -u) $(nproc) $SHAPE $(pwd)" >made
		cat /proc/cmdline /proc/mounts
		touch /run/allowed && ! touch /usr/forbidden'
	expect_eq 'the file' "$(cat made)" "0 1 a circle $(pwd -P)"
	expect_match "$scratch/out" 'colour=blue'
	expect_match "$scratch/out" '^tracefs /sys/kernel/tracing '
	expect_match "$scratch/out" '^tmpfs /run '
}

a_kernel_warning_fails() {
	boot 125 'for line in "[ cut here ]" "WARNING: at nowhere" " ? guess+0x1" " sure+0x2/0x9"
		do echo "<4>$line" >/dev/kmsg; done'
	expect_match "$scratch/err" '^vm: .*WARNING: at nowhere$'
	expect_match "$scratch/err" '^vm: in sure\+0x2$'
}

a_panic_fails() {
	boot 125 --append rdinit=/missing true
	expect_match "$scratch/err" '^vm: .*Kernel panic'
}

a_timeout_fails() {
	boot 124 --timeout 2 sleep 1000
	expect_match "$scratch/err" 'timed out after 2 s'
}

bad_options_are_named() {
	boot 1 -c 99 true
	expect_match "$scratch/err" 'cpus is at most'
	boot 1 --timeout soon true
	expect_match "$scratch/err" "timeout takes a positive number, not 'soon'"
	boot 1 --dir "$scratch/missing" true
	expect_match "$scratch/err" 'missing is not a folder'
}

run_tests passes_arguments_output_and_status_through runs_as_root_in_the_current_folder \
	a_kernel_warning_fails a_panic_fails a_timeout_fails bad_options_are_named
