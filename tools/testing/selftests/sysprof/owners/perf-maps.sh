#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A JIT's /tmp/perf-PID.map is believed only from the process's user or root, and past no link.
# shellcheck disable=SC2317
. ../tool.sh

user=1234
other=65534

# A trace of this kernel, with generated code in a process that is gone: write_trace [FIELD]
write_trace() {
	cd "$scratch" || exit
	pid=$((5000000 + $$))
	map=/tmp/perf-$pid.map
	trap 'rm -f "$map" "$map.target"' EXIT
	stext=$(sed -n 's/ T _stext$//p' /proc/kallsyms)
	sed "s/^/jit-$pid [000] 1.0: /" >trace <<-END
		sysprof_kernel: version=2 word=8 big_endian=0 stext=$stext machine="$(uname -m)" \
release="$(uname -r)" build_id=-
		sysprof_thread: tid=$pid tgid=$pid ns_tgid=$pid cgroup=1 comm="jit"
		sysprof_space: space=1 mnt_ns=1 ${1:+$1 }cgroup=1 cgroup_path="/" root=""
		sysprof_mapping: space=1 start=1000 end=2000 offset=0 dev=0:0 inode=0 flags=0 \
build_id=- path=""
		sysprof_sample: context=task space=1 kernel=none [] user=root [1010]
	END
}

# write_map OWNER [FILE]
write_map() {
	rm -f "${2:-$map}"
	echo '1000 100 generated' >"${2:-$map}"
	chown "$1" "${2:-$map}"
}

expect_named() {
	fold "$@"
	expect_eq profile "$(cat folded)" 'jit;generated 1'
}

# expect_unnamed EXTENDED-REGEX ARGUMENT...
expect_unnamed() {
	why=$1
	shift
	fold "$@"
	expect_eq profile "$(cat folded)" 'jit;0x1010 1'
	expect_match log "$map $why"
}

a_report_believes_the_processs_user_and_root() {
	write_trace uid=$user
	for owner in $user 0; do
		write_map "$owner"
		expect_named trace
	done
	write_map $other
	expect_unnamed "belongs to UID $other, and the process to UID $user" trace
	mkdir -p root/tmp
	mv "$map" root/tmp
	expect_unnamed "belongs to UID $other" --sysroot root trace
}

a_trace_that_names_no_user_leaves_only_root() {
	write_trace
	write_map 0
	expect_named trace
	write_map $other
	expect_unnamed "belongs to UID $other, and the trace does not say" trace
}

a_report_follows_no_link() {
	write_trace uid=$user
	write_map 0 "$map.target"
	ln -s "$map.target" "$map"
	expect_unnamed 'is a symbolic link' trace
	ln -fP "$map.target" "$map"
	expect_unnamed 'is a hard link' trace
	rm "$map"
	mkfifo "$map"
	expect_unnamed 'is not a regular file' trace
}

# Records jit as $user, after a command of root's that has its map in $map.
record_jit() {
	cd "$scratch" || exit
	chmod 755 .
	cp "$here/jit" .
	# Its own /tmp is not sticky, so that jit may write to a file that it finds there.
	sysprof-trace record -q -- unshare -m sh -c "mount -t tmpfs -o mode=777 none /tmp
		map=/tmp/perf-\$\$.map; $1
		exec setpriv --reuid $user --regid $user --clear-groups ./jit" 2>record.log
	fold profile.syscap
}

a_recording_believes_the_processs_user() {
	record_jit :
	expect_stacks folded 'JS:\*hot loop' 20
}

# shellcheck disable=SC2016
a_recording_believes_nobody_else() {
	record_jit ': >$map; chmod 666 $map; chown '$other' $map'
	expect_stacks folded 'JS:' 0 0
	expect_match record.log "belongs to UID $other, and the process to UID $user"
	record_jit ': >$map.target; chmod 666 $map.target; ln -s $map.target $map'
	expect_stacks folded 'JS:' 0 0
	expect_match record.log 'is a symbolic link'
}

run_tests a_report_believes_the_processs_user_and_root a_trace_that_names_no_user_leaves_only_root \
	a_report_follows_no_link a_recording_believes_the_processs_user \
	a_recording_believes_nobody_else
