#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The packages, in a bare Debian that knows nothing of this checkout. Takes root.
# shellcheck disable=SC2317
. ./common.sh

root=$O/debian-root
export SYSPROF_NO_BUILD=1

# Boots what the package put in /boot, with that Debian as its root: boot_installed SCRIPT
boot_installed() {
	printf '#!/bin/sh -e\n%s\n' "$1" >"$root/job"
	cat >"$root/start" <<-'END'
		#!/bin/sh
		export PATH=/usr/sbin:/usr/bin
		mount -t tracefs nodev /sys/kernel/tracing
		cd /root && sh -e /job >/output 2>&1 && echo passed >>/output
	END
	chmod +x "$root/start"
	rm -f "$root/output"
	# The kernel panics when its first process ends, and QEMU then exits.
	timeout -s KILL 600 qemu-system-x86_64 -accel tcg -cpu "max,$x86_features" -m 1024 \
		-nodefaults -display none -no-reboot -serial "file:$scratch/console" \
		-fsdev "local,id=root,path=$root,security_model=none,multidevs=remap" \
		-device virtio-9p-pci,fsdev=root,mount_tag=root \
		-kernel "$root"/boot/vmlinuz-*-sysprof -initrd "$root"/boot/initrd.img-*-sysprof \
		-append "console=ttyS0 panic=-1 tsc=reliable no_timer_check init=/start rw root=root
			rootfstype=9p rootflags=trans=virtio,version=9p2000.L,cache=mmap" </dev/null
	cat "$root/output" || tail -n 30 "$scratch/console"
	expect_eq 'the last line' "$(tail -n 1 "$root/output")" passed
}

# A user's config has no tracer, and may have no ftrace. Its initramfs is compressed.
the_packages_build() {
	select_target x86_64
	sed '/CONFIG_SYSPROF\|CONFIG_FTRACE=/d; s/^# \(CONFIG_RD_GZIP\) .*/\1=y/' "$obj/.config" |
		gzip >"$scratch/config.gz"
	make -s -C "$top" kernel-deb CONFIG="$scratch/config.gz"
	make -s -C "$top" deb
}

a_config_that_will_not_do_is_refused() {
	select_target x86_64
	grep -v X86_64 "$obj/.config" >"$scratch/other"
	for case in "missing:cannot read" "other:not for x86-64" "log:not a kernel config"; do
		! make -s -C "$top" kernel-deb CONFIG="$scratch/${case%:*}" >"$scratch/log" 2>&1 ||
			fail "${case%:*} was taken"
		expect_match "$scratch/log" "${case#*:}"
	done
}

the_tools_package_installs_with_what_it_needs() {
	rm -rf "$root"
	mmdebstrap --quiet --variant=apt --include=initramfs-tools,mount,sqlite3,trace-cmd \
		--customize-hook="upload $(echo "$build"/deb/sysprof-trace_*.deb) /tool.deb" \
		--customize-hook="chroot '$root' apt-get -qq install /tool.deb >/dev/null" \
		bookworm "$root"
	chroot "$root" sysprof-trace --version
	zcat "$root/usr/share/man/man1/sysprof-trace.1.gz" | grep -q '^\.TH'
}

the_kernels_package_installs_in_a_guest() {
	cp "$build"/deb/linux-image-*-sysprof_*.deb "$root/root/kernel.deb"
	echo 'COMPRESS=gzip COMPRESSLEVEL=1 MODULES=list' >"$root/etc/initramfs-tools/conf.d/quick"
	"$top/scripts/vm" -c 1 --timeout 1500 --dir "$root" \
		'mount -t proc none proc && mount --bind /dev dev && mount -t tmpfs none var/tmp &&
		 chroot . dpkg --install /root/kernel.deb'
	ls "$root"/boot/{vmlinuz,initrd.img}-*-sysprof
}

work="sqlite3 :memory: 'SELECT sum(value % 7) FROM generate_series(1, 5000000)'"
whole='^sqlite3;.*;__libc_start_main;.*;sqlite3_step;sqlite3VdbeExec'

the_packaged_kernel_boots_and_the_packaged_tool_records() {
	boot_installed "uname -r | grep -- -sysprof
		sysprof-trace record -- $work
		sysprof-trace report -f folded -o folded
		trace-cmd start -p sysprof
		echo 1 >/sys/kernel/tracing/sysprof_packed
		$work
		trace-cmd extract >/dev/null 2>&1
		trace-cmd report >printed"
	expect_match "$root/root/folded" "$whole"
	expect_match "$root/root/printed" 'sysprof_sample: .* sqlite3_step '
}

the_tool_installed_from_a_clone_records() {
	git clone --quiet "file://$top" "$scratch/clone"
	MAKEFLAGS='' make -s -C "$scratch/clone" install PREFIX=/opt/sysprof DESTDIR="$root"
	rm -rf "$scratch/clone" "$root/root/folded"
	boot_installed "/opt/sysprof/bin/sysprof-trace record -- $work
		/opt/sysprof/bin/sysprof-trace report -f folded -o folded"
	expect_match "$root/root/folded" "$whole"
}

purging_the_packages_leaves_nothing() {
	ls "$root"/boot/vmlinuz-*-sysprof "$root/usr/bin/sysprof-trace"
	chroot "$root" dpkg --purge sysprof-trace "$(dpkg-deb -f "$root/root/kernel.deb" Package)"
	expect_eq 'what is left' "$(find "$root"/{boot,usr} -name '*sysprof*')" ''
}

(($#)) || set -- a_config_that_will_not_do_is_refused the_packages_build \
	the_tools_package_installs_with_what_it_needs the_kernels_package_installs_in_a_guest \
	the_packaged_kernel_boots_and_the_packaged_tool_records \
	the_tool_installed_from_a_clone_records purging_the_packages_leaves_nothing
run_tests "$@"
