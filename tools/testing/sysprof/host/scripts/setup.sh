#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Set-up where there is no dpkg, and the tool where libiberty's header is elsewhere.
# shellcheck disable=SC2317
top=$(cd ../../../../.. && pwd)
# shellcheck source=../../../selftests/sysprof/lib.sh
. "$top/tools/testing/selftests/sysprof/lib.sh"

# Runs set-up with only these programs, and those that any system has: setup_with 'PROGRAM...' GROUP
setup_with() {
	mkdir -p "$scratch/bin"
	for program in bash dirname sed sort grep cat $1; do
		ln -sf "$(command -v "$program")" "$scratch/bin"
	done
	PATH=$scratch/bin "$top/scripts/setup" "$2" 2>"$scratch/log"
}

what_is_missing_has_its_makers_name() {
	mkdir "$scratch/pc"
	cp "$(pkg-config --path zlib)" "$scratch/pc"
	PKG_CONFIG_LIBDIR=$scratch/pc setup_with 'gcc pkg-config' tool && fail 'it succeeded'
	expect_match "$scratch/log" '^  elfutils \(libdw\)$'
	expect_match "$scratch/log" '^  GNU Make$'
	expect_eq 'what is there' "$(grep -cE 'zlib|GCC|libiberty' "$scratch/log")" 0
}

a_complete_system_is_told_nothing() {
	setup_with 'gcc make pkg-config' tool
	expect_eq messages "$(cat "$scratch/log")" ''
}

a_tarball_stands_for_debians_source() {
	mkdir "$scratch/bin"
	printf '#!/bin/sh\necho "ii  git"; echo "ii  patch"; echo "ii  xz-utils"\n' \
		>"$scratch/bin/dpkg-query"
	printf '#!/bin/sh\necho 1000\n' >"$scratch/bin/id"
	chmod +x "$scratch"/bin/*
	KERNEL_TARBALL='' setup_with '' patches && fail 'it succeeded'
	expect_match "$scratch/log" 'apt-get install linux-source-6.12$'
	KERNEL_TARBALL=/any/linux.tar.xz setup_with '' patches
}

demangle_h_may_be_outside_libiberty() {
	mkdir "$scratch/include"
	for entry in /usr/include/*; do
		[ "$entry" = /usr/include/libiberty ] || ln -s "$entry" "$scratch/include"
	done
	cp -f --remove-destination /usr/include/libiberty/*.h "$scratch/include"
	cd "$top/tools/tracing/sysprof-trace" || exit
	gcc -nostdinc -isystem "$(gcc -print-file-name=include)" -isystem "$scratch/include" \
		-isystem "/usr/include/$(gcc -print-multiarch)" -D_GNU_SOURCE -I. -Wall -Werror \
		-c resolve/demangle.c -o "$scratch/demangle.o"
}

run_tests what_is_missing_has_its_makers_name a_complete_system_is_told_nothing \
	a_tarball_stands_for_debians_source demangle_h_may_be_outside_libiberty
