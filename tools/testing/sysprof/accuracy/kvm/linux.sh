#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Real Linux guests under QEMU and KVM, inside the x86_64 target.
# shellcheck source=tools/testing/selftests/sysprof/tool.sh
. ../tool.sh
built=$SYSPROF_TOP/build/x86_64

# Debian's own kernel, which has no frame pointers.
fetch_debian_kernel() {
	[ ! -f "$built/debian/vmlinuz" ] || return 0
	mkdir -p "$built/debian"
	cd "$built/debian" || exit
	apt-get -qq download \
		"$(apt-cache depends linux-image-cloud-amd64 | sed -n 's/ *Depends: //p')"
	dpkg-deb --fsys-tarfile ./*.deb | tar -xO --wildcards './boot/vmlinuz-*' >vmlinuz.part
	mv vmlinuz.part vmlinuz
	rm ./*.deb
}

# Boots KERNEL as a guest, which runs COMMAND while it is recorded, and then has
# its FILE copied to "copied": nest KERNEL COMMAND FILE
nest() {
	cd "$scratch" || exit
	mkdir -p root/bin root/dev root/proc root/sys
	cp /bin/busybox "$here/workload" "$here/share" root/bin
	cp "$1" kernel
	cat >root/init <<-EOF
		#!/bin/busybox sh
		/bin/busybox --install -s /bin
		mount -t proc none /proc; mount -t sysfs sys /sys; mount -t devtmpfs dev /dev
		echo ready
		read -r go
		$2
		echo finished
		share /sys/bus/pci/devices/0000:00:05.0/resource2 <$3
		echo shared
		sleep 1000
	EOF
	chmod +x root/init
	(cd root && find . | cpio --quiet -o -H newc) >initramfs
	cat >host.sh <<-'EOF'
		mkfifo /run/keys
		qemu-system-x86_64 -accel kvm -cpu qemu64,cx16=off -m 256 -nodefaults \
			-display none -no-reboot \
			-name guest=nested,debug-threads=on -serial stdio \
			-kernel kernel -initrd initramfs \
			-object memory-backend-file,id=out,share=on,mem-path=/run/out,size=16M \
			-device ivshmem-plain,memdev=out,addr=5 \
			-append 'console=ttyS0 quiet panic=-1 no_timer_check' \
			<>/run/keys >/run/console &
		await() {
			until grep -q "$1" /run/console; do
				kill -0 "$2" && sleep 0.5 || return
			done
		}
		await ready $! && touch booted || exit
		sysprof-trace record --guest-sysroot root -p $! -- sh -c \
			'echo >/run/keys; until grep -q finished /run/console; do sleep 0.5; done'
		await shared $! && cp /run/out out
	EOF
	# Nested emulation is unsteady. Only a guest that did not boot is tried again.
	for _ in 1 2 3; do
		"$SYSPROF_TOP/scripts/vm" -c 1 --timeout 200 --module kvm-amd sh host.sh && break
		[ ! -e booted ] || fail 'the guest booted, and the recording failed'
	done
	tr -d '\0' <out >copied
}

vcpu='^CPU 0/KVM;\[vm [0-9]+ nested\];\[vcpu 0\];'

debians_kernel_gets_a_flat_profile_and_its_programs_their_chains() {
	fetch_debian_kernel
	nest "$built/debian/vmlinuz" \
		'workload 2000; dd if=/dev/urandom of=/dev/null bs=1k count=30000
		 find /sys >/dev/null' \
		/proc/kallsyms
	fold --guest-kallsyms copied
	expect_stacks folded "$vcpu.*;main;sixty;busy\$" 50
	expect_stacks folded "$vcpu.*[a-z]_\\[k\\]\$" 300
	expect_stacks folded '^CPU 0/KVM;[^[].*;kvm_vcpu_ioctl_\[k\]' 1
	echo "$(count folded "$vcpu.*_\\[k\\]\$") guest kernel samples; those with a caller:"
	grep -aE "$vcpu.*_\\[k\\];" folded | sed 's/.*vcpu 0\];//; 20q' || :
	# The first sample can come before anything is known about the kernel.
	expect_stacks folded "$vcpu.*_\\[k\\];" 0 1
}

# Emulated twice over, a tick can take a millisecond, so this guest has them less often.
a_guest_that_runs_the_tracer_is_merged() {
	nest "$built/obj/arch/x86/boot/bzImage" 'mount -t tracefs none /sys/kernel/tracing
		cd /sys/kernel/tracing; echo 1 >sysprof_packed; echo 10000 >sysprof_sample_period
		echo sysprof >current_tracer; workload 8000; echo 0 >tracing_on' trace
	fold --guest-sysroot root profile.syscap nested=copied
	expect_stacks folded "${vcpu}workload;_start;.*;main;sixty;busy\$" 50
	expect_stacks folded "${vcpu}workload;.*;in_kernel;read;.*;vfs_read_\\[k\\]" 1
	# Counts are of the host's periods, and each of the guest's is ten.
	periods=$(awk -F ' weight=' '/sysprof_sample:/ { sum += NF > 1 ? $2 : 1 }
		END { print 10 * sum }' copied)
	expect_eq 'periods in the VM' "$(count folded "$vcpu")" "$periods"
}

run_tests debians_kernel_gets_a_flat_profile_and_its_programs_their_chains \
	a_guest_that_runs_the_tracer_is_merged
