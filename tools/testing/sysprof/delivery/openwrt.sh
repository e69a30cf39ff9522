#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# OpenWrt's build stops at a Kconfig symbol with no answer. Our fragment leaves none.
# shellcheck disable=SC2317
. ./common.sh

prepare_source

# expect_answers ARCH CROSS BASE OPTION...
expect_answers() {
	local option
	obj=$scratch/obj arch=$1 cross=$2
	mkdir "$obj"
	kmake -s "$3" >/dev/null
	for option in "${@:4}"; do
		"$src/scripts/config" --file "$obj/.config" --enable "$option"
	done
	"$src/scripts/config" --file "$obj/.config" --disable FTRACE
	kmake -s olddefconfig >/dev/null 2>&1
	for option in "${@:4}"; do
		expect_match "$obj/.config" "^CONFIG_$option=y"
	done
	cp "$obj/.config" "$scratch/base"

	grep '^CONFIG_\(FTRACE\|HIGH_RES_TIMERS\|SYSPROF_TRACER\)=' "$top/scripts/openwrt.config" \
		>>"$obj/.config"
	expect_range 'symbols that the tracer alone leaves open' "$(unanswered | wc -l)" 10

	cat "$scratch/base" "$top/scripts/openwrt.config" >"$obj/.config"
	expect_eq 'symbols with no answer' "$(unanswered | xargs)" ''
	kmake -s olddefconfig >/dev/null 2>&1
	expect_match "$obj/.config" '^CONFIG_SYSPROF_TRACER=y'
}

unanswered() {
	kmake -s listnewconfig 2>/dev/null
}

like_ath79() {
	expect_answers mips mips-linux-gnu- ath79_defconfig ATH79 MODULES
}

like_mt7621() {
	expect_answers mips mipsel-linux-gnu- allnoconfig RALINK SOC_MT7621 MIPS_MT_SMP MIPS_CPS \
		PCI NET INET BLOCK MODULES PERF_EVENTS BPF_SYSCALL KPROBES DEBUG_FS DEBUG_KERNEL
}

like_an_arm64_board() {
	expect_answers arm64 aarch64-linux-gnu- defconfig ARCH_MEDIATEK
}

run_tests like_ath79 like_mt7621 like_an_arm64_board
