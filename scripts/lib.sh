# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every script shares: where things are, and what a target is.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$top/build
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
}
