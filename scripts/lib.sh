# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every script shares: where things are, and what a target is.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$top/build
src=$build/linux
configs=$top/tools/testing/sysprof/configs

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# Sets arch, cross, image, fragments and obj for the target named by $1.
# shellcheck disable=SC2034
select_target() {
	arch=mips image=vmlinux
	case $1 in
	x86_64)   fragments=(base full x86 nat x86_64) ;;
	debug)    fragments=(base full x86 debug) ;;
	mipsel)   fragments=(base full malta nat mipsel) cross=mipsel-linux-gnu- ;;
	mips64el) fragments=(base full malta mips64el) cross=mips64el-linux-gnuabi64- ;;
	router)   fragments=(base malta nat router) cross=mips-linux-gnu- ;;
	*) die "no target '$1': choose x86_64, mipsel, mips64el, router or debug" ;;
	esac
	case $1 in
	x86_64 | debug) arch=x86 cross='' image=arch/x86/boot/bzImage ;;
	esac
	fragments=("${fragments[@]/#/$configs/}")
	fragments=("${fragments[@]/%/.config}")
	obj=$build/$1/obj
	# For benchmarks: the same kernel without the tracer, or without all of ftrace.
	[[ -z ${WITHOUT-} ]] || fragments+=("$configs/without-$WITHOUT.config") obj+=-without-$WITHOUT
}

# Installs what building and booting the selected target takes.
setup_target() {
	"$top/scripts/setup" build ${cross:+mips}
}

# Prints the packages of the groups named.
packages() {
	local group
	for group; do
		find "$top/scripts/packages" -name "*.$group" -exec sed 's/#.*//; /^\s*$/d' {} +
	done | sort -u
}

# Unpacks the kernel source into build/linux, unless that has been done.
unpack_source() {
	local tarball=${KERNEL_TARBALL:-/usr/src/linux-source-6.12.tar.xz}
	[[ ! -d $src ]] || return 0
	[[ -f $tarball ]] || die "$tarball is missing: run 'make setup'"
	echo "Unpacking $tarball"
	rm -rf "$src.part"
	mkdir -p "$src.part"
	tar -C "$src.part" --strip-components=1 -xf "$tarball"
	mv "$src.part" "$src"
}
