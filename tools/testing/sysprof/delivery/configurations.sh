#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# Other people's configurations build, and the compiler has nothing to say.
# Where a whole kernel would take long, the files that the project adds or changes do.
# shellcheck disable=SC2317
. ./common.sh

prepare_source
tracer=(FTRACE HIGH_RES_TIMERS SYSPROF_TRACER)
compiler=()

# configure NAME ARCH CROSS BASE OPTION...: -NAME is an option that must be off.
configure() {
	local option
	obj=$O/$1/obj arch=$2 cross=$3
	mkdir -p "$obj"
	[[ -z $4 ]] || kmake -s "${compiler[@]}" "$4" >/dev/null
	for option in "${@:5}"; do
		if [[ $option == -* ]]; then
			"$src/scripts/config" --file "$obj/.config" --disable "${option#-}"
		else
			"$src/scripts/config" --file "$obj/.config" --enable "$option"
		fi
	done
	kmake -s "${compiler[@]}" olddefconfig >/dev/null 2>&1
	for option in "${@:5}"; do
		expect_eq "CONFIG_${option#-}" "$(grep -c "^CONFIG_${option#-}=" "$obj/.config")" \
			"$([[ $option == -* ]] && echo 0 || echo 1)"
	done
}

build() {
	kmake -s "${compiler[@]}" "$@" >"$scratch/log" 2>&1 || fail "$(cat "$scratch/log")"
	! grep -iE -B3 -A6 'warning|error' "$scratch/log" || fail 'the build was not silent'
}

has() {
	grep -q "^CONFIG_$1=" "$obj/.config"
}

# Asking kbuild for a file builds it whatever the options, so they are looked at here.
build_changed_files() {
	local goals=(kernel/fork.o kernel/softirq.o)
	! has FTRACE || goals+=(kernel/trace/trace.o kernel/trace/trace_export.o)
	! has SYSPROF_TRACER || goals+=(kernel/trace/sysprof/ "arch/$arch/kernel/sysprof/")
	! has SYSPROF_UNWIND || goals+=(lib/sysprof_unwind/)
	if [[ $arch == mips ]]; then
		goals+=(arch/mips/kernel/{entry.o,genex.o,scall32-o32.o})
		goals+=(arch/mips/mm/tlbex-fault.o)
		! has SYSPROF_UNWIND || goals+=(arch/mips/kernel/sysprof/)
	fi
	! has KVM_X86 || goals+=(arch/x86/kvm/x86.o)
	! has SYSPROF_GUEST || goals+=(arch/x86/kvm/sysprof.o)
	build "${goals[@]}"
}

with_the_tracer_off() {
	select_target x86_64
	mkdir -p "$O/off/obj"
	cp "$obj/.config" "$O/off/obj"
	configure off x86 '' '' FTRACE KVM -SYSPROF_TRACER
	build_changed_files
}

for_i386_without_smp_or_kvm() {
	configure i386 x86 '' tinyconfig "${tracer[@]}" SYSPROF_EH_FRAME -64BIT -SMP -KVM
	build vmlinux
}

without_perf_events() {
	configure no-perf mips mipsel-linux-gnu- malta_defconfig "${tracer[@]}" SMP -PERF_EVENTS
	build_changed_files
}

with_perf_events_and_without_the_tracer() {
	configure no-tracer mips mipsel-linux-gnu- malta_defconfig PERF_EVENTS -SYSPROF_TRACER
	build_changed_files
	expect_match <(nm "$obj/arch/mips/kernel/sysprof/perf.o") ' T perf_callchain_user$'
}

with_clang_and_without_kvm() {
	compiler=(CC='ccache clang')
	configure clang x86 '' tinyconfig 64BIT SMP "${tracer[@]}" SYSPROF_EH_FRAME -KVM
	build_changed_files
	# clang has things to say of the kernel's own stack frames.
	kmake -s "${compiler[@]}" vmlinux >"$scratch/log" 2>&1 || fail "$(cat "$scratch/log")"
}

with_clang_and_kvm() {
	compiler=(CC='ccache clang')
	configure clang-kvm x86 '' x86_64_defconfig "${tracer[@]}" KVM SYSPROF_GUEST
	build_changed_files
}

with_clang_for_mips() {
	compiler=(CC='ccache clang')
	configure clang-mips mips mipsel-linux-gnu- malta_defconfig "${tracer[@]}" PERF_EVENTS
	build_changed_files
}

by_frame_pointer_alone() {
	configure no-tables x86 '' x86_64_defconfig "${tracer[@]}" KVM SYSPROF_GUEST \
		-SYSPROF_EH_FRAME
	build_changed_files
}

with_debians_own_config() {
	obj=$O/debian/obj arch=x86 cross=''
	"$top/scripts/enable" /usr/src/linux-config-6.12/config.amd64_none_amd64.xz "$obj"
	has SYSPROF_GUEST
	build_changed_files
}

with_malta_defconfig() {
	configure malta mips mipsel-linux-gnu- malta_defconfig "${tracer[@]}"
	build_changed_files
}

(($#)) || set -- with_the_tracer_off for_i386_without_smp_or_kvm without_perf_events \
	with_perf_events_and_without_the_tracer \
	with_clang_and_without_kvm with_clang_and_kvm with_clang_for_mips by_frame_pointer_alone \
	with_debians_own_config with_malta_defconfig
run_tests "$@"
