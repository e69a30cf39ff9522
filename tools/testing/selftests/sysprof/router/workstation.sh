#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The raw pages of the big-endian router, named on the workstation.
. ../tool.sh
obj=$SYSPROF_TOP/build/router/obj

# As OpenWrt does, the router gets the program with no symbols and no section headers.
saved=$(mktemp -d)
trap 'rm -rf "$saved"' EXIT
mkdir "$saved/pages"
mips-linux-gnu-strip -o "$saved/nat" nat
for field in 32 48; do
	printf '\0\0\0\0' | dd of="$saved/nat" bs=1 seek=$field conv=notrunc status=none
done
# An instruction takes 16 ns here, so that 30 seconds are soon over.
"$SYSPROF_TOP/scripts/vm" -t router --icount=4 --dir "$saved" --module iptable_nat \
	--module xt_MASQUERADE ./nat 170000 pages >"$saved/took" ||
	fail 'Bail out! The router did not forward.'
rm "$saved/nat"
tar -C "$saved/pages" -cf "$saved/trace.tar" elf_ident header_page format cpu0

thirty_seconds_fit_in_four_megabytes() {
	cat "$saved/took" "$saved/pages/buffer"
	expect_range samples "$(awk '$1 == "samples" { print $2 }' "$saved/pages/stats")" 30000
	expect_match "$saved/pages/buffer" '^overrun: 0$'
}

expect_named_forwarding() {
	sending=';main;forward;[_a-z]*send;.*;udp_sendmsg_\[k\]'
	expect_stacks folded "$sending"';.*;ip_rcv_\[k\];.*;nf_conntrack_in_\[k\]' 500
	expect_stacks folded ';ip_rcv_\[k\];.*;nf_nat_[a-z_0-9]+_\[k\]' 100
	expect_stacks folded '0x[0-9a-f]+_\[k\]' 0 0
}

vmlinux_and_its_build_folder_name_the_kernel_and_modules() {
	cd "$scratch" || exit
	mkdir -p staging/usr/bin
	cp "$here/nat" staging/usr/bin
	fold --vmlinux "$obj/vmlinux" --sysroot staging "$saved/trace.tar"
	expect_named_forwarding
	expect_match log '(99\.[5-9]|100\.0)% whole stacks, 0 lost'
	expect_match log 'nat has no build ID; its names, from staging/usr/bin/nat, are unverified'
	[ -z "${KEEP-}" ] || sysprof-trace report -q --vmlinux "$obj/vmlinux" --sysroot staging \
		-o "$KEEP" "$saved/trace.tar"
}

system_map_and_several_sysroots_do_too() {
	cd "$scratch" || exit
	mkdir -p programs modules/lib/modules
	cp "$obj/System.map" .
	cp "$here/nat" programs
	fold --kallsyms System.map --sysroot programs "$saved/trace.tar"
	expect_match log 'no names for the module nf_conntrack: it is missing'
	expect_stacks folded ';\[nf_conntrack\]\+0x[0-9a-f]+_\[k\]' 500
	find "$obj/" -name '*.ko' -exec cp -t modules/lib/modules {} +
	fold --kallsyms System.map --sysroot programs --sysroot modules "$saved/trace.tar"
	expect_named_forwarding
	expect_match log "kernel's names, from System.map, are unverified"
}

# The other build has 64 bytes more in its first function.
a_system_map_of_another_build_is_not_used() {
	cd "$scratch" || exit
	while read -r address type name; do
		[ "$name" = _stext ] || address=$(printf %08x $((0x${address#ffffffff} + 64)))
		echo "${address#ffffffff} $type $name"
	done <"$obj/System.map" >System.map
	fold --kallsyms System.map "$saved/trace.tar"
	expect_match log 'System.map is not used: it is of another build'
	expect_stacks folded 'udp_sendmsg' 0 0
}

run_tests thirty_seconds_fit_in_four_megabytes \
	vmlinux_and_its_build_folder_name_the_kernel_and_modules \
	system_map_and_several_sysroots_do_too a_system_map_of_another_build_is_not_used
