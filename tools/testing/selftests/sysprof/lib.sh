# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# For tests in POSIX shell, in a guest or on the host. See README.rst.

# shellcheck disable=SC2034
tracing=/sys/kernel/tracing

fail() {
	echo "$*" >&2
	exit 1
}

# expect_eq WHAT GOT WANTED
expect_eq() {
	[ "$2" = "$3" ] || fail "$1: got '$2', wanted '$3'"
}

# expect_range WHAT GOT LEAST [MOST]
expect_range() {
	if ! [ "$2" -ge "$3" ] || ! [ "$2" -le "${4:-$2}" ]; then
		fail "$1: got '$2', wanted $3 to ${4:-any number}"
	fi
}

# expect_match FILE EXTENDED-REGEX
expect_match() {
	grep -aqE -- "$2" "$1" || fail "nothing matches '$2' in $1: $(head -n 20 "$1")"
}

# sysprof_stat NAME [INSTANCE-FOLDER]
sysprof_stat() {
	awk -v name="$1" '$1 == name { print $2 }' "${2:-$tracing}/sysprof_stats"
}

tap_kill_jobs() {
	jobs -p >"$scratch.jobs"
	xargs -r kill -KILL <"$scratch.jobs" 2>/dev/null || :
}

# Runs each function named as one test, and prints TAP. A test runs in a
# subshell under "set -e", with an empty folder of its own in $scratch.
run_tests() {
	echo "TAP version 13"
	echo "1..$#"
	tap_number=0 tap_status=0
	for tap_name; do
		tap_number=$((tap_number + 1))
		scratch=$(mktemp -d)
		(
			set -e
			trap tap_kill_jobs EXIT
			"$tap_name"
		) >"$scratch.log" 2>&1
		# In a condition, the subshell would ignore "set -e".
		case $? in
		0) tap_result=ok ;;
		*) tap_result='not ok' tap_status=1 ;;
		esac
		sed 's/^/# /' "$scratch.log"
		echo "$tap_result $tap_number $tap_name"
		rm -rf "$scratch" "$scratch.log" "$scratch.jobs"
	done
	return $tap_status
}
