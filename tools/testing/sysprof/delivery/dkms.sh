#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# sysprof-dkms and sysprof-trace, in a bare Debian 12 that boots from a disk. Takes root.
#
# Emulated, the compiler would take a quarter of an hour. So the guest has ccache,
# which is filled beforehand by the same compiler in a chroot. apt, dpkg, DKMS, kbuild,
# objtool, modpost, the linker and the signing all run in the guest. The kernels are
# Debian's cloud flavour, whose few modules unpack quickly.
# shellcheck disable=SC2317,SC2016
. ./common.sh

work=$O/dkms
root=$work/root
disk=$work/disk
ovmf=/usr/share/OVMF
PATH=$PATH:/usr/sbin:/sbin

in_root() {
	unshare --mount-proc="$root/proc" --pid --fork chroot "$root" \
		env -i PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive "$@"
}

# Prints the release of the guest's kernel of that series: release_of 6.1|6.12
release_of() {
	find "$root/root/packages" -name "linux-image-$1.*" -printf '%f\n' |
		sed 's/^linux-image-//; s/_.*//'
}

# copy_out GUEST-FILE HOST-FILE
copy_out() {
	debugfs -R "cat $1" "$disk" 2>/dev/null >"$2"
	[[ -s $2 ]] || fail "the guest has no $1"
}

# Runs a script in the guest, with its output in $scratch/output: boot SERIES SCRIPT [secure]
boot() {
	local release machine=()
	release=$(release_of "$1")
	copy_out "/boot/vmlinuz-$release" "$scratch/kernel"
	copy_out "/boot/initrd.img-$release" "$scratch/initrd"
	[[ -z ${3-} ]] || turn_on_secure_boot
	echo "$2" >"$scratch/job"
	printf '%s\n' 'rm job' "write $scratch/job job" | debugfs -w "$disk" >/dev/null 2>&1

	timeout -s KILL 3000 qemu-system-x86_64 -accel tcg -cpu "qemu64,$x86_features" -m 2048 \
		-nodefaults -display none -no-reboot "${machine[@]}" \
		-serial "file:$scratch/console" -serial "file:$scratch/output" \
		-drive "file=$disk,format=raw,if=virtio,cache=unsafe" \
		-kernel "$scratch/kernel" -initrd "$scratch/initrd" \
		-append "console=ttyS0 panic=-1 panic_on_warn=1 tsc=reliable no_timer_check
			mitigations=off root=/dev/vda rw init=/start" </dev/null
	sed -i 's/\r//g' "$scratch/output"
	cat "$scratch/output"
	[[ $(tail -n 1 "$scratch/output") == passed ]] || fail "$(tail -n 30 "$scratch/console")"
}

# The firmware trusts OVMF's test key, so that stands in for Microsoft's and for the owner's.
turn_on_secure_boot() {
	sbsign --key "$root/root/owner.key" --cert /usr/share/ovmf/PkKek-1-snakeoil.pem \
		--output "$scratch/kernel" "$scratch/kernel" >/dev/null 2>&1
	cp "$ovmf/OVMF_VARS_4M.snakeoil.fd" "$scratch/variables"
	machine=(-M "q35,smm=on" -global "driver=cfi.pflash01,property=secure,value=on"
		-drive "if=pflash,format=raw,readonly=on,file=$ovmf/OVMF_CODE_4M.snakeoil.fd"
		-drive "if=pflash,format=raw,file=$scratch/variables")
}

# Debian with its 6.1 kernel, that kernel's headers, and what our packages say they need.
install_debian() {
	local needs
	needs=$(for deb in "$build"/deb/sysprof-{dkms,trace}_*.deb; do
		dpkg-deb -f "$deb" Depends
	done | paste -sd,)
	mmdebstrap --quiet --variant=apt --include=ccache,initramfs-tools,mount,sqlite3 \
		--skip=cleanup/apt --customize-hook="chroot '$root' apt-get -qq satisfy \
			--no-install-recommends '$needs' >/dev/null" bookworm "$root"
	printf '%s\n' COMPRESS=gzip COMPRESSLEVEL=1 MODULES=list RESUME=none FSTYPE=ext4 \
		>"$root/etc/initramfs-tools/conf.d/quick"
	printf '%s\n' virtio_pci virtio_blk >>"$root/etc/initramfs-tools/modules"
	echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/quick"
	echo 'APT::Install-Recommends "false";' >"$root/etc/apt/apt.conf.d/bare"

	# The guest has no network, so its one source is a directory with both kernels.
	in_root apt-get -qq clean
	in_root apt-get -qq install --download-only linux-{image,headers}-{,6.12-}cloud-amd64
	mkdir "$root/root/packages"
	mv "$root"/var/cache/apt/archives/*.deb "$root/root/packages"
	(cd "$root/root/packages" && dpkg-scanpackages . >Packages 2>/dev/null)
	echo 'deb [trusted=yes] file:/root/packages ./' >"$root/etc/apt/sources.list"
	in_root apt-get -qq update
	in_root apt-get -qq install linux-{image,headers}-cloud-amd64 >/dev/null
}

# Has DKMS build for both kernels in a copy of the tree, and keeps only the cache.
fill_ccache() {
	local warm=$work/warm
	printf '%s\n' 'cache_dir = /var/cache/ccache' 'depend_mode = true' 'compression = false' \
		"sloppiness = $(echo file_stat_matches{,_ctime} include_file_{c,m}time locale)" \
		>"$root/etc/ccache.conf"
	echo 'export DEBIAN_KERNEL_USE_CCACHE=1' >"$root/etc/profile.d/ccache.sh"
	rm -rf "$warm"
	cp -a "$root" "$warm"
	echo update_initramfs=no >"$warm/etc/initramfs-tools/update-initramfs.conf"
	root=$warm in_root sh -lc 'apt-get -qq install linux-headers-6.12-cloud-amd64 &&
		apt-get -qq install /root/sysprof-dkms_*.deb' >"$scratch/log" 2>&1 ||
		fail "$(cat "$scratch/log" "$warm"/var/lib/dkms/sysprof/*/build/make.log)"
	mv "$warm/var/cache/ccache" "$root/var/cache"
	rm -rf "$warm"
}

# The kernel panics when its first process ends, and QEMU then exits.
make_disk() {
	cat >"$root/start" <<-'END'
		#!/bin/sh
		export PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive
		. /etc/profile.d/ccache.sh
		mount -t tracefs nodev /sys/kernel/tracing
		mount -t securityfs nodev /sys/kernel/security
		cd /root
		record() {
			sysprof-trace record -- sqlite3 :memory: \
				'SELECT sum(value % 7) FROM generate_series(1, 3000000)'
			sysprof-trace report -q -f folded -o folded
		}
		{ (set -e; . /job); [ $? != 0 ] || echo passed; } >/dev/ttyS1 2>&1
		mount -o remount,ro /
	END
	chmod +x "$root/start"
	touch "$root/job"
	openssl rsa -in /usr/share/ovmf/PkKek-1-snakeoil.key -passin pass:snakeoil \
		-out "$root/root/owner.key" 2>/dev/null
	openssl x509 -in /usr/share/ovmf/PkKek-1-snakeoil.pem -outform der \
		-out "$root/root/owner.der"
	mke2fs -q -t ext4 -O ^has_journal -d "$root" "$disk" 4G
}

# At least 99 in 100 of sqlite3's stacks are whole.
expect_profile() {
	local all whole
	copy_out /root/folded "$scratch/folded"
	all=$(awk '/^sqlite3;/ { sum += $NF } END { print sum + 0 }' "$scratch/folded")
	whole=$(awk '/^sqlite3;.*;__libc_start_main;.*;sqlite3_step;sqlite3VdbeExec/ { sum += $NF }
		END { print sum + 0 }' "$scratch/folded")
	echo "$whole of $all samples are whole, and under sqlite3VdbeExec"
	expect_range samples "$all" 200
	expect_range 'samples under sqlite3VdbeExec' "$whole" $((all * 80 / 100))
	expect_range 'samples that are cut' "$(awk '/^sqlite3;\[truncated/ { sum += $NF }
		END { print sum + 0 }' "$scratch/folded")" 0 $((all / 100))
	debugfs -w -R 'rm /root/folded' "$disk" >/dev/null 2>&1
}

the_packages_build_and_a_bare_debian_takes_what_they_need() {
	rm -rf "$work"
	mkdir -p "$work"
	make -s -C "$top" deb module-deb
	install_debian
	cp "$build"/deb/sysprof-{dkms,trace}_*.deb "$root/root"
	fill_ccache
	make_disk
}

apt_installs_them_on_6_1_and_the_tool_records_with_no_reboot() {
	boot 6.1 'apt-get -qq install ./sysprof-dkms_*.deb ./sysprof-trace_*.deb
		dkms status
		record'
	expect_match "$scratch/output" "^sysprof/.*, $(release_of 6.1), x86_64: installed"
	! grep -E 'headers are missing|signed modules' "$scratch/output" || fail 'a false alarm'
	expect_profile
}

installing_6_12_rebuilds_the_module() {
	boot 6.1 'apt-get -qq install linux-image-6.12-cloud-amd64 linux-headers-6.12-cloud-amd64
		dkms status'
	expect_match "$scratch/output" \
		"^sysprof/.*, $(release_of 6.12 | sed 's/+/./'), .*: installed"
}

the_tool_records_on_6_12() {
	boot 6.12 'uname -r; record'
	expect_match "$scratch/output" '^6\.12\.'
	expect_profile
}

# Enrolling a key takes the firmware's menu, so DKMS is given one that is enrolled already.
under_secure_boot_a_rejected_signature_is_explained_and_an_enrolled_key_works() {
	boot 6.12 'cat /sys/kernel/security/lockdown; dmesg | grep -i "secure boot"
		dpkg-reconfigure sysprof-dkms 2>&1 | sed "s/^/package: /"
		sysprof-trace record true 2>&1 | sed "s/^/tool: /"
		test ! -d /sys/module/sysprof
		printf "%s\n" mok_signing_key=/root/owner.key mok_certificate=/root/owner.der \
			>/etc/dkms/framework.conf.d/owner.conf
		dpkg-reconfigure sysprof-dkms 2>&1 | sed "s/^/enrolled: /"
		record
		echo confidentiality >/sys/kernel/security/lockdown
		/usr/share/sysprof-dkms/explain-lockdown "$(modinfo -n sysprof)" 2>&1 |
			sed "s/^/package: /"
		sysprof-trace record true 2>&1 | sed "s/^/tool: /"' secure
	expect_match "$scratch/output" 'Secure boot enabled'
	expect_match "$scratch/output" '^package: .*mokutil --import /var/lib/dkms/mok.pub'
	expect_match "$scratch/output" '^tool: .*mokutil'
	expect_match "$scratch/output" '^package: .*lockdown=integrity'
	expect_match "$scratch/output" '^tool: .*locked down'
	! grep '^enrolled: .*mokutil' "$scratch/output" || fail 'a false alarm'
	expect_profile
}

missing_headers_are_explained_and_purging_leaves_nothing() {
	boot 6.12 'modprobe sysprof
		apt-get -qq purge sysprof-dkms
		test ! -d /sys/module/sysprof
		apt-get -qq purge linux-headers-$(uname -r)
		apt-get -qq install ./sysprof-dkms_*.deb 2>&1 | sed "s/^/package: /"
		sysprof-trace record true 2>&1 | sed "s/^/tool: /"
		apt-get -qq purge sysprof-dkms sysprof-trace
		find /boot /etc /usr /var/lib/dkms -name "*sysprof*" | sed "s/^/left: /"
		grep sysprof /lib/modules/*/modules.dep | sed "s/^/left: /"'
	expect_match "$scratch/output" '^package: +sudo apt install linux-headers-6\.12\.'
	expect_match "$scratch/output" '^tool: .*headers'
	! grep '^left: ' "$scratch/output" || fail 'files are left'
}

(($#)) || set -- the_packages_build_and_a_bare_debian_takes_what_they_need \
	apt_installs_them_on_6_1_and_the_tool_records_with_no_reboot \
	installing_6_12_rebuilds_the_module the_tool_records_on_6_12 \
	under_secure_boot_a_rejected_signature_is_explained_and_an_enrolled_key_works \
	missing_headers_are_explained_and_purging_leaves_nothing
run_tests "$@"
