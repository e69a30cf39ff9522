#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Reports are private, and root is never led into writing where another user chose.
# shellcheck disable=SC2317
. ../tool.sh

other=65534
caller=1234
unset SUDO_UID SUDO_GID

as() {
	uid=$1
	shift
	setpriv --reuid "$uid" --regid "$uid" --clear-groups "$@"
}

# Leaves a trace, a directory "public" that is like /tmp, and root's file "private/victim".
prepare() {
	cd "$scratch" || exit
	chmod 755 .
	umask 022
	echo 'a-1 [000] 1.0: sysprof_sample: context=task space=0 kernel=none [] user=root [10]' \
		>trace
	mkdir -m 1777 public
	mkdir private
	echo precious >private/victim
}

# expect_refusal EXTENDED-REGEX PATH
expect_refusal() {
	for format in folded html pprof; do
		refused "$1" timeout 60 sysprof-trace report -f $format -o "$2" trace
	done
	expect_eq 'the victim' "$(cat private/*)" precious
}

expect_profile() {
	expect_eq "$1" "$(cat "$1")" 'a;0x10 1'
}

reports_are_private() {
	prepare
	umask 0
	for file in out.txt out.folded out.html out.pb.gz; do
		sysprof-trace report -q -o $file trace
		expect_eq $file "$(stat -c '%a %u' $file)" '600 0'
	done
}

under_sudo_they_are_the_callers() {
	prepare
	for _ in new again; do
		SUDO_UID=$caller SUDO_GID=77 sysprof-trace report -q -o public/out.folded trace
		expect_eq owner "$(stat -c '%a %u %g' public/out.folded)" "600 $caller 77"
	done
	as $caller ln -s out.folded public/mine
	: >public/out.folded
	SUDO_UID=$caller SUDO_GID=77 sysprof-trace report -q -f folded -o public/mine trace
	expect_profile public/out.folded
}

another_users_symbolic_link_is_not_followed() {
	prepare
	as $other ln -s ../private/victim public/file
	as $other ln -s ../private/new public/dangling
	as $other ln -s ../private public/directory
	ln -s public/file ours
	for path in public/file public/dangling public/directory/victim public/directory/new \
		public/directory/../private/new ours; do
		expect_refusal "link .* belongs to another user .UID $other" $path
	done
}

a_hard_link_in_a_shared_directory_is_not_written() {
	prepare
	ln private/victim public/hard
	expect_refusal 'hard link' public/hard
	ln -s "$PWD/private/victim" ours
	ln -P ours public/hard-to-symbolic
	expect_refusal 'hard link' public/hard-to-symbolic
}

another_users_file_is_not_written() {
	prepare
	as $other touch public/file
	as $other mkfifo public/fifo
	expect_refusal 'file file belongs to another user' public/file
	expect_refusal 'file fifo belongs to another user' public/fifo
	expect_eq size "$(stat -c %s public/file)" 0
}

our_own_links_are_followed() {
	prepare
	ln -s private directory
	ln -s ../directory/new public/link
	sysprof-trace report -q -f folded -o public/link trace
	expect_profile private/new
	ln private/victim hard
	sysprof-trace report -q -f folded -o hard trace
	expect_profile private/victim
	ln -s "$PWD/loop" .
	refused 'Too many levels' sysprof-trace report -o loop trace
	refused 'Is a directory' sysprof-trace report -o private/ trace
}

descriptors_and_devices_are_written() {
	prepare
	for path in /dev/stdout /dev/fd/1 /proc/self/fd/1; do
		sysprof-trace report -q -f folded -o $path trace | cat >piped
		expect_profile piped
		as $other touch public/theirs
		chmod 755 public
		sysprof-trace report -q -f folded -o $path trace >public/theirs
		expect_profile public/theirs
		chmod 1777 public
	done
	sysprof-trace report -o /dev/null trace
}

run_tests reports_are_private under_sudo_they_are_the_callers \
	another_users_symbolic_link_is_not_followed \
	a_hard_link_in_a_shared_directory_is_not_written another_users_file_is_not_written \
	our_own_links_are_followed descriptors_and_devices_are_written
