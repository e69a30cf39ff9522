#!/bin/bash
# SPDX-License-Identifier: GPL-2.0
# The README's commands in a bare Debian 13, from a clone of the last commit. Takes root.
# shellcheck disable=SC2317
. ./common.sh
# shellcheck source=scripts/apt.sh
. "$top/scripts/apt.sh"

root=$O/debian-13

in_root() {
	# shellcheck disable=SC2016
	unshare --mount --pid --fork sh -c 'mount --rbind "$0" "$0" &&
		mount --rbind /dev "$0/dev" &&
		mount -t proc none "$0/proc" && exec chroot "$0" "$@"' "$root" \
		env -i -C /root/sysprof PATH=/usr/sbin:/usr/bin HOME=/root "$@"
}

# succeeds COMMAND...
succeeds() {
	in_root "$@" >"$scratch/log" 2>&1 || fail "$(tail -n 30 "$scratch/log")"
}

a_bare_system_is_made() {
	rm -rf --one-file-system "$root"
	mmdebstrap --quiet --variant=apt --include=make,ca-certificates trixie "$root" \
		"deb $(debian_mirror) trixie main"
	cp /etc/resolv.conf /etc/hosts "$root/etc"
	git clone --quiet "$top" "$root/root/sysprof"
	expect_match "$root/etc/debian_version" '^13\.'
}

the_tool_is_built_and_installed() {
	succeeds make tools install
	succeeds /usr/local/bin/sysprof-trace --version
}

both_packages_are_made() {
	succeeds make module-deb deb
	succeeds sh -c 'apt-get install -y --no-install-recommends ./build/deb/sysprof-trace_*.deb'
	succeeds /usr/bin/sysprof-trace --version
}

the_demo_profiles_sqlite3() {
	succeeds make demo
	expect_match "$scratch/log" sqlite3VdbeExec
}

the_tests_pass() {
	succeeds make test
	tail -n 1 "$scratch/log"
}

(($#)) || set -- a_bare_system_is_made the_tool_is_built_and_installed both_packages_are_made \
	the_demo_profiles_sqlite3 the_tests_pass
run_tests "$@"
