#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# What the module asks of the target's kernel.
# shellcheck disable=SC2317
. ../lib.sh

built=$SYSPROF_TOP/build/$SYSPROF_TARGET
[ "${SYSPROF_NO_BUILD:-0}" != 0 ] || "$SYSPROF_TOP/scripts/kernel" "$SYSPROF_TARGET" sysprof.ko

list_imports() {
	cd "$scratch" || exit
	nm --undefined-only --format=just-symbols "$built/module/sysprof.ko" | sort >imports
	expect_match imports '^hrtimer_start_range_ns$'
}

it_uses_only_what_the_kernel_itself_exports() {
	list_imports
	awk '$3 == "vmlinux" { print $2 }' "$built/obj/Module.symvers" | sort >exports
	expect_eq 'symbols that are not exported' "$(comm -23 imports exports | xargs)" ''
}

it_looks_up_no_address() {
	list_imports
	expect_eq 'ways to find an address' \
		"$(grep -E 'kallsyms|[kf]probe|kretprobe|symbol_get|ftrace_set_filter' imports)" ''
	llvm-strip --strip-debug -o code "$built/module/sysprof.ko"
	! strings code | grep -E 'kallsyms_lookup_name|/proc/kallsyms' ||
		fail 'it names kallsyms'
}

# Our own kernels go without Debian's export, so the tests there are of the fallback.
it_uses_task_work_add_where_debian_exports_it() {
	list_imports
	case $SYSPROF_TARGET in
	stock*) wanted=1 ;;
	*)      wanted=0 ;;
	esac
	expect_eq exports "$(grep -cw task_work_add "$built/obj/Module.symvers")" $wanted
	expect_eq imports "$(grep -cx task_work_add imports)" $wanted
}

run_tests it_uses_only_what_the_kernel_itself_exports it_looks_up_no_address \
	it_uses_task_work_add_where_debian_exports_it
