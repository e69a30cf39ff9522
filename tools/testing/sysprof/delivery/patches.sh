#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# "make patches", on the files of the kernel's source that the series touches.
# shellcheck disable=SC2317
. ./common.sh

make -s -C "$top" patches >"$O/log" 2>&1 || fail "Bail out! $(cat "$O/log")"
rm -rf "$O/pristine"
mapfile -t touched < <(patched_files "$top"/patches/*.patch)
unpack_source "$O/pristine" MAINTAINERS Makefile "${touched[@]}" >"$O/log"

# The series has no pictures, and the overlay no MAINTAINERS entry.
expect_same_as_overlay() {
	cp -a "$O/pristine" "$scratch/overlaid"
	make -s -C "$top" overlay KERNEL_SRC="$scratch/overlaid"
	diff -r -x .git -x .sysprof-overlay -x MAINTAINERS -x '*.png' \
		-B -I '^\(\.\. image::.*\)\?$' "$scratch/overlaid" "$1"
	diff <(programs "$scratch/overlaid") <(programs "$1")
}

programs() {
	find "$1" -name .git -prune -o -type f -perm -u+x -printf '%P\n' | sort
}

git_am_gives_the_tree_that_the_overlay_does() {
	cp -a "$O/pristine" "$scratch/tree"
	apply_series "$scratch/tree"
	expect_same_as_overlay "$scratch/tree"
	expect_match "$scratch/tree/MAINTAINERS" '^F:	kernel/trace/sysprof/$'
	expect_match "$scratch/tree/Documentation/trace/index.rst" '^   sysprof$'
}

# The options are Buildroot's. OpenWrt's are fewer.
plain_patch_gives_it_too() {
	cp -a "$O/pristine" "$scratch/tree"
	for patch in "$build"/patches/*.patch; do
		patch -d "$scratch/tree" -F0 -g0 -p1 -E --no-backup-if-mismatch -t -N -s <"$patch"
	done
	expect_same_as_overlay "$scratch/tree"
}

# checkpatch asks this of every patch that adds a file, even to a directory that is listed.
maintainers_lists_every_new_file() {
	local file pattern patterns
	mapfile -t patterns < <(sed -n 's/^+F:\t//p' "$build"/patches/*.patch)
	sed -n 's/^ create mode [0-9]* //p' "$build"/patches/*.patch >"$scratch/files"
	expect_range 'new files' "$(wc -l <"$scratch/files")" 100
	while read -r file; do
		for pattern in "${patterns[@]}"; do
			# shellcheck disable=SC2053
			[[ $file != $pattern* ]] || continue 2
		done
		fail "$file is not listed"
	done <"$scratch/files"
}

# A sign-off is there only where git has a user.
checkpatch_has_nothing_to_say() {
	cd "$src" || exit
	printf '%s\0' "$build"/patches/*.patch | xargs -0 -n 1 -P "$(nproc)" \
		scripts/checkpatch.pl --terse --no-summary --show-types --no-signoff --showfile \
		--ignore FILE_PATH_CHANGES >"$scratch/log" || [[ -s $scratch/log ]]
	! grep -vE -e "/output/format\.h:.*:(${entry_macro_complaints//,/|}):" \
		-e '/compat\.h:.*:(LINUX_VERSION_CODE|CONSTANT_COMPARISON):' "$scratch/log" ||
		fail 'checkpatch has complaints'
}

(($#)) || set -- git_am_gives_the_tree_that_the_overlay_does plain_patch_gives_it_too \
	maintainers_lists_every_new_file checkpatch_has_nothing_to_say
run_tests "$@"
