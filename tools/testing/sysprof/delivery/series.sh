#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# A kernel and its selftests, built from the kernel's source and the series alone.
# shellcheck disable=SC2317
. ./common.sh

# Runs one line of kselftest-list.txt, in the guest that its folder's test.list asks for.
run_kselftest() {
	local folder=${1%:*} program=${1#*:} options
	read -ra options < <(awk -v program="$program" \
		'$1 ~ /x86_64/ && $2 == program { $1 = $2 = ""; print }' \
		"$src/tools/testing/selftests/$folder/test.list")
	# Under --icount, an idle guest's clock would leap to kselftest's time limit.
	"$top/scripts/vm" --kernel "$obj" --env "PATH=$O/series/bin:/usr/sbin:/usr/bin" \
		--env SYSPROF_TARGET= "${options[@]}" ./run_kselftest.sh --override-timeout 0 \
		--test "$1"
}

a_kernel_of_the_series_passes_its_selftests() {
	select_target x86_64
	local config=$obj/.config test
	# Laid out as build/ is, so that the compiler's cache serves.
	src=$O/series/linux obj=$O/series/x86_64/obj
	rm -rf "$O/series"
	mkdir -p "$obj" "$O/series/installed"
	make -s -C "$top" patches
	unpack_source "$src"
	apply_series "$src"
	cp "$config" "$obj"
	kmake -s olddefconfig bzImage modules

	unset KSFT_DIR
	export MAKEFLAGS='' SYSPROF_NO_BUILD=1
	make -s -j"$(nproc)" -C "$src/tools/testing/selftests" TARGETS=sysprof \
		INSTALL_PATH="$O/series/installed" install
	make -s -j"$(nproc)" -C "$src/tools/tracing/sysprof-trace" PREFIX="$O/series" install
	cd "$O/series/installed" || exit
	while read -r test; do
		run_kselftest "$test" </dev/null || echo "not ok $test: its guest failed"
	done <kselftest-list.txt >log 2>&1
	grep -aE '^(# )?not ok|^ok' log
	expect_range 'programs that passed' "$(grep -c '^ok' log)" "$(wc -l <kselftest-list.txt)"
	expect_range programs "$(wc -l <kselftest-list.txt)" 10
	! grep -aE '^(# )?not ok|# SKIP' log || fail 'see log'
}

run_tests a_kernel_of_the_series_passes_its_selftests
