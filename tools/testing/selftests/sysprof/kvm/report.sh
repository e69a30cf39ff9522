#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# sysprof-trace on a host of tiny guests, whose vCPUs move between CPUs if there are two.
. ../tool.sh

# Records two VMs, whose PIDs are then $one and $two.
record_vms() {
	./vmm 4,0,ab -name guest=we,,b,debug-threads=on &
	one=$!
	./vmm 4,3,cd -name db &
	two=$!
	mkdir -p "$scratch/root/bin"
	cp guest64 "$scratch/root/bin"
	cp workload "$scratch/root/bin/unrelated"
	cd "$scratch" || exit
	nm -n root/bin/guest64 >kallsyms
	(for mask in 1 2 1 3; do
		taskset -ap $mask $one 2>&1 || :
		sleep 0.5
	done >/dev/null) &
	sysprof-trace record -d 5 "$@"
	kill $one $two
}

guest_frames_are_named_per_vm_in_every_format() {
	record_vms
	fold --guest-kallsyms "$one=kallsyms"
	expect_stacks folded "^vmm;\\[vm $two db\\];\\[vcpu 1\\];0x40[0-9a-f;x]*\$" 30
	sysprof-trace report -q --guest-kallsyms "$one=kallsyms" -o named.syscap
	fold named.syscap
	vcpu="^vmm;\\[vm $one we,b\\];\\[vcpu 0\\]"
	expect_stacks folded "$vcpu;_start_\\[k\\];run_.*;inner_a_\\[k\\];leaf_\\[k\\]\$" 30
	expect_stacks folded "\\[vcpu 1\\].*inner_a|\\[vm $two.*inner" 0 0
	sysprof-trace report named.syscap >report.txt
	sysprof-trace report -o report.html named.syscap
	sysprof-trace report -f pprof named.syscap | zcat >report.pb
	for file in report.txt report.html report.pb named.syscap; do
		expect_match $file "\\[vm $two db\\]"
		expect_match $file '\[vcpu 1\]'
	done
}

guest_programs_are_named_from_a_sysroot() {
	record_vms --guest-sysroot "$scratch/root"
	fold
	expect_stacks folded "\\[vm $two db\\];\\[vcpu 0\\];_start;run;outer_c;inner_c;leaf\$" 30
	expect_stacks folded "\\[vm $two db\\];\\[vcpu 1\\];_start;run;outer_d;inner_d;leaf\$" 30
}

# Those in the file "folded", without the tracer's own work.
sampled_periods() {
	echo $(($(count folded .) - $(count folded '^\[sysprof\]$')))
}

a_guests_own_recording_replaces_its_samples() {
	UNTIL_SAMPLED=1 sysprof-trace record -o "$scratch/own.syscap" -- ./workload 500
	record_vms
	fold own.syscap
	own=$(sampled_periods)
	fold
	rest=$(($(sampled_periods) - $(count folded "\\[vm $two ")))
	seconds=$(printf %d.%03d $(((rest + own) / 1000)) $(((rest + own) % 1000)))
	for label in $two db; do
		fold profile.syscap "$label=own.syscap"
		expect_eq 'samples in the VM' \
			"$(count folded "\\[vm $two db\\];\\[vcpu [01]\\];")" "$own"
		expect_eq 'all samples' "$(sampled_periods)" $((rest + own))
		expect_match log "^CPU time: $seconds s sampled"
		expect_stacks folded \
			"^vmm;\\[vm $two db\\];\\[vcpu .\\];workload;_start;.*;sixty;busy\$" 30
	done
	refused 'cannot tell whose' sysprof-trace report profile.syscap own.syscap
	refused 'no samples of a VM' sysprof-trace report profile.syscap 1=own.syscap
	fold profile.syscap host=own.syscap
	expect_stacks folded '^workload;.*;sixty;busy$' 30
}

run_tests guest_frames_are_named_per_vm_in_every_format guest_programs_are_named_from_a_sysroot \
	a_guests_own_recording_replaces_its_samples
