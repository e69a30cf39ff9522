#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# "make overlay", on the files of Debian's kernel source that the patches touch.
# shellcheck disable=SC2317
top=$(cd ../../../../.. && pwd)
# shellcheck source=../../../selftests/sysprof/lib.sh
. "$top/tools/testing/selftests/sysprof/lib.sh"

pristine=$O/pristine
files=$(printf '%s\n' Makefile &&
	sed -n 's,^+++ b/\([^[:space:]]*\).*,\1,p' "$top"/patches/*.patch)
tarball=${KERNEL_TARBALL:-/usr/src/linux-source-6.12.tar.xz}
if [ "$(cat "$O/files" 2>/dev/null)" != "$files" ] ||
	[ -n "$(find "$tarball" -newer "$O/files")" ]; then
	rm -rf "$pristine"
	mkdir -p "$pristine"
	echo "$files" | sort -u | sed 's,^,*/,' | tar -C "$pristine" --strip-components=1 \
		--wildcards --no-wildcards-match-slash -xf "$tarball" -T - || exit
	echo "$files" >"$O/files"
fi

new_tree() {
	tree="$scratch/my linux"
	cp -a "$pristine" "$tree"
}

# overlay [PROJECT]
overlay() {
	make -s -C "${1:-$top}" overlay KERNEL_SRC="$tree"
}

snapshot() {
	find "$tree" -type d
	find "$tree" -type f -printf '%p %m %T@ ' -exec cksum {} \;
}

# expect_refusal REGEX
expect_refusal() {
	snapshot >"$scratch/before"
	if overlay 2>"$scratch/error"; then
		fail "the tree was accepted"
	fi
	expect_match "$scratch/error" "$1"
	snapshot | diff "$scratch/before" -
}

adds_the_files_and_hooks() {
	new_tree
	overlay
	cmp "$top/Kconfig" "$tree/kernel/trace/sysprof/Kconfig"
	cmp "$top/include/linux/sysprof.h" "$tree/include/linux/sysprof.h"
	cmp "$pristine/Makefile" "$tree/Makefile"
	expect_match "$tree/kernel/trace/Makefile" 'CONFIG_SYSPROF_TRACER'
	expect_match "$tree/kernel/trace/Kconfig" '^source "kernel/trace/sysprof/Kconfig"'
}

a_second_run_changes_nothing() {
	new_tree
	overlay
	snapshot | grep -v /.sysprof-overlay/ >"$scratch/before"
	overlay
	snapshot | grep -v /.sysprof-overlay/ | diff "$scratch/before" -
}

keeps_the_users_own_edits() {
	new_tree
	echo '# before' >>"$tree/kernel/trace/Makefile"
	overlay
	echo '# after' >>"$tree/kernel/trace/Makefile"
	overlay
	expect_eq 'last lines' "$(tail -n 2 "$tree/kernel/trace/Makefile" | xargs)" \
		'# before # after'
}

an_update_equals_a_first_run() {
	old=$scratch/old
	mkdir "$old"
	(cd "$top" && cp -r Makefile Kconfig scripts patches include kernel "$old")
	echo gone >"$old/kernel/trace/sysprof/dropped.c"
	sed -i 's/^+obj-.*SYSPROF.*/& old.o/' "$old"/patches/0001*
	new_tree
	overlay "$old"
	expect_match "$tree/kernel/trace/Makefile" 'old\.o'
	overlay
	mv "$tree" "$scratch/updated"
	new_tree
	overlay
	diff -r "$tree" "$scratch/updated"
}

refuses_a_tree_that_a_hook_does_not_fit() {
	new_tree
	: >"$tree/$(echo "$files" | tail -n 1)"
	expect_refusal 'does not fit'
}

refuses_another_version() {
	new_tree
	sed -i 's/^PATCHLEVEL = 12/PATCHLEVEL = 1/' "$tree/Makefile"
	expect_refusal 'is Linux 6\.1; .* needs one of 6\.12 6\.18 7\.3'
}

refuses_to_replace_a_file_of_the_users() {
	new_tree
	mkdir -p "$tree/include/linux"
	echo mine >"$tree/include/linux/sysprof.h"
	expect_refusal 'include/linux/sysprof.h of its own'
}

refuses_a_tree_whose_hooks_were_edited() {
	new_tree
	overlay
	sed -i '/SYSPROF/s/$/ mine.o/' "$tree/kernel/trace/Makefile"
	expect_refusal 'were edited'
}

refuses_a_folder_that_is_no_kernel() {
	tree=$scratch/empty
	mkdir "$tree"
	expect_refusal 'not a Linux source tree'
}

run_tests adds_the_files_and_hooks a_second_run_changes_nothing keeps_the_users_own_edits \
	an_update_equals_a_first_run refuses_a_tree_that_a_hook_does_not_fit \
	refuses_another_version refuses_to_replace_a_file_of_the_users \
	refuses_a_tree_whose_hooks_were_edited refuses_a_folder_that_is_no_kernel
