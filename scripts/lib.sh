# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# What every script shares: where things are, and what a target is.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$top/build
# The series of Linux that the tracer fits. LINUX chooses one for the guests and the patches.
versions=(6.12 6.18 7.3)
debian_tarball=/usr/src/linux-source-6.12.tar.xz
series=${LINUX:+-$LINUX}
series=${series#-6.12}
src=$build/linux$series
tarball=${series:+$build/sources/linux$series.tar.xz}
tarball=${KERNEL_TARBALL:-${tarball:-$debian_tarball}}
configs=$top/tools/testing/sysprof/guest/configs
# For every emulated x86 CPU. QEMU 7.2's cmpxchg16b corrupts the flags; see the tests' README.
# shellcheck disable=SC2034
x86_features=cx16=off

# What checkpatch says of any file that defines the macros of ftrace's trace_entries.h.
# shellcheck disable=SC2034
entry_macro_complaints=COMPLEX_MACRO,MACRO_ARG_UNUSED,TRAILING_SEMICOLON
entry_macro_complaints+=,MULTISTATEMENT_MACRO_USE_DO_WHILE

die() {
	echo "${0##*/}: $*" >&2
	exit 1
}

# Sets arch, cross, image, fragments and obj for the target named by $1; rootfs to
# the target whose Debian programs it runs, if not the host's; and, if its kernel is
# one of Debian's, stock to the end of that package's name.
# shellcheck disable=SC2034
select_target() {
	local fragment
	arch=mips image=vmlinux stock='' fragments=()
	case $1 in
	x86_64)    fragments=(base full x86 nat x86_64) ;;
	debug)     fragments=(base full x86 lockdep debug) ;;
	arm64)     fragments=(base full arm64) ;;
	arm64-64k) fragments=(base full arm64 arm64-64k) ;;
	mipsel)    fragments=(base full malta nat mipsel) cross=mipsel-linux-gnu- ;;
	mips64el)  fragments=(base full malta mips64el) cross=mips64el-linux-gnuabi64- ;;
	router)    fragments=(base malta nat router) cross=mips-linux-gnu- ;;
	lockdep)   fragments=(base full malta mipsel lockdep) cross=mipsel-linux-gnu- ;;
	stock)     stock=6.12-amd64 ;;
	stock-6.1 | stock-backports) stock=amd64 ;;
	stock-arm64) stock=6.12-arm64 ;;
	*) die "no target '$1': choose x86_64, arm64, mipsel, mips64el, router, debug, lockdep," \
		"arm64-64k, stock, stock-6.1, stock-backports or stock-arm64" ;;
	esac
	case $1 in
	*arm64*)        arch=arm64 cross=aarch64-linux-gnu- image=arch/arm64/boot/Image ;;
	x86_64 | debug) arch=x86 cross='' image=arch/x86/boot/bzImage ;;
	stock*)         arch=x86 cross='' ;;
	esac
	[[ -z $stock ]] || image=vmlinuz
	case $1 in
	*arm64*) rootfs=arm64 ;;
	mips*)   rootfs=$1 ;;
	lockdep) rootfs=mipsel ;;
	*)       rootfs='' ;;
	esac
	for fragment in ${series:+"${fragments[@]}"}; do
		[[ ! -f $configs/$fragment-later.config ]] || fragments+=("$fragment-later")
	done
	fragments=("${fragments[@]/#/$configs/}")
	fragments=("${fragments[@]/%/.config}")
	obj=$build/$1/obj
	[[ -n $stock ]] || obj+=$series
	# For benchmarks: the same kernel without the tracer, or without all of ftrace.
	[[ -z ${WITHOUT-} ]] ||
		fragments+=("$configs/without-$WITHOUT.config") obj+=-without-$WITHOUT
}

# Installs what building and booting the selected target takes.
setup_target() {
	"$top/scripts/setup" build ${cross:+"$arch"}
}

# Prints the packages of the groups named.
packages() {
	local group
	for group; do
		[[ ! -f $top/scripts/packages/$group ]] ||
			sed 's/#.*//; /^\s*$/d' "$top/scripts/packages/$group"
	done | sort -u
}

# Unpacks the kernel source, or some of its files, unless that has been done:
# unpack_source [FOLDER [FILE...]]
# shellcheck disable=SC2120
unpack_source() {
	local into=${1:-$src} files=("${@:2}")
	[[ ! -d $into ]] || return 0
	[[ -f $tarball || -z $series || -n ${KERNEL_TARBALL-} ]] ||
		"$top/scripts/fetch-linux" "$LINUX" "$tarball"
	[[ -f $tarball ]] || die "$tarball is missing: run 'make setup', or set KERNEL_TARBALL"
	echo "Unpacking $tarball"
	rm -rf "$into.part"
	mkdir -p "$into.part"
	tar -C "$into.part" --strip-components=1 --wildcards --no-wildcards-match-slash \
		${files:+--occurrence} -xf "$tarball" "${files[@]/#/*/}"
	mv "$into.part" "$into"
}

# Ends the script unless the tracer fits a tree: check_version TREE NAME
check_version() {
	local version
	version=$(awk '$1 == "VERSION" { v = $3 } $1 == "PATCHLEVEL" { print v "." $3; exit }' \
		"$1/Makefile")
	[[ " ${versions[*]} " == *" $version "* ]] ||
		die "$2 is Linux $version; the tracer needs one of ${versions[*]}"
}

# Brings build/linux up to date with the project.
prepare_source() (
	mkdir -p "$build"
	exec 9>"$build/lock"
	flock 9
	unpack_source
	"$top/scripts/overlay" "$src"
	# Debian adds this export. Without it, as upstream, our kernels test the module's fallback.
	export='^EXPORT_SYMBOL_GPL(task_work_add);'
	! grep -q "$export" "$src/kernel/task_work.c" ||
		sed -i "/$export/d" "$src/kernel/task_work.c"
)

# The kernel's make, for $src, $obj, $arch and $cross.
kmake() {
	CCACHE_BASEDIR=$top CCACHE_NOHASHDIR=1 CCACHE_DEPEND=1 MAKEFLAGS='' \
		make --no-print-directory -C "$src" O="$obj" ARCH="$arch" CROSS_COMPILE="$cross" \
		CC="ccache ${cross}gcc" -j"$(nproc)" "$@"
}

# Prints the release of the kernel that was built in this directory, or whose headers it has.
kernel_release() {
	cut -d'"' -f2 "$1/include/generated/utsrelease.h"
}

# Brings build/TARGET/module/sysprof.ko up to date, for the kernel in $obj: build_module TARGET
build_module() (
	local out=$build/$1/module root=$build/$1/debian
	mkdir -p "$out"
	exec 7>"$out.lock"
	flock 7
	if [[ $1 != stock-backports ]]; then
		"$top/scripts/module" "$obj" "$out" ARCH="$arch" CROSS_COMPILE="$cross"
		return
	fi
	# shellcheck disable=SC2016
	"$top/scripts/module" --source "$root/module" &&
		MAKEFLAGS='' unshare --map-root-user --mount sh -c \
			'mount --rbind /dev "$0/dev" && mount --rbind /proc "$0/proc" &&
			 exec /usr/sbin/chroot "$0" "$@"' "$root" \
			make -s -j"$(nproc)" -C "/$(realpath --relative-to="$root" "$obj")" \
			M=/module CONFIG_DEBUG_INFO_BTF_MODULES= &&
		cp "$root/module/sysprof.ko" "$out"
)

# Turns kbuild's line for each file into a count, every few seconds: show_progress NAME
show_progress() {
	local step file count=0 next=$((SECONDS + 5)) pause=30
	[[ ! -t 1 ]] || pause=10
	while read -r step file; do
		[[ $step == CC || $step == AS ]] || continue
		count=$((count + 1))
		((SECONDS >= next)) || continue
		echo "Building the $1 kernel: $count files in $SECONDS s, now $file"
		next=$((SECONDS + pause))
	done
}

# Prints the files that the project adds to a kernel tree at their own paths. What only
# the module needs is not among them.
overlay_files() (
	cd "$top" || exit
	for dir in arch include kernel lib Documentation tools/tracing tools/testing/selftests; do
		[[ ! -d $dir ]] ||
			find "$dir" \( -name build -o -name __pycache__ \
				-o -path '*/sysprof/events' -o -path '*/sysprof/module' \) \
				-prune -o -type f -print
	done | LC_ALL=C sort
)

# Prints the files that these patches change.
patched_files() {
	sed -n 's,^+++ b/\([^[:space:]]*\).*,\1,p' "$@" | sort -u
}

maintainer() {
	echo "${DEBFULLNAME:-$(id -un)} <${DEBEMAIL:-$(id -un)@localhost}>"
}

# add_copyright ROOT PACKAGE
add_copyright() {
	mkdir -p "$1/usr/share/doc/$2"
	echo 'The licence is the GPL, version 2: see /usr/share/common-licenses/GPL-2.' \
		>"$1/usr/share/doc/$2/copyright"
}

# Makes a tree with a DEBIAN directory into a package in build/deb: pack_deb ROOT PACKAGE
pack_deb() (
	mkdir -p "$build/deb"
	rm -f "$build/deb/$2"_*.deb
	dpkg-deb --root-owner-group --build "$1" "$build/deb" >/dev/null
	cd "$top" || exit
	echo "Install it with: sudo apt install" ./build/deb/"$2"_*.deb
)
