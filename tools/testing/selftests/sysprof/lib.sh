# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# For tests in POSIX shell, in a guest or on the host. See README.rst.

# A test may set this to the directory of an instance.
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

# True if the kernel has no tracer built in, or if SYSPROF_FORM is "module".
using_module() {
	[ "${SYSPROF_FORM-}" = module ] || ! [ -e $tracing/sysprof_stats ]
}

# Prints the directory that has the sysprof_* files.
controls() {
	if using_module; then
		echo /sys/module/sysprof/parameters
	else
		echo "$tracing"
	fi
}

# Starts sampling, or goes on with it.
sampling_on() {
	if using_module; then
		echo 1 >"$tracing/tracing_on"
		echo 1 >"$tracing/events/sysprof/enable"
	else
		echo 1 >"$tracing/sysprof_packed"
		echo sysprof >"$tracing/current_tracer"
		echo 1 >"$tracing/tracing_on"
	fi
}

sampling_off() {
	! using_module || echo 0 >"$tracing/events/sysprof/enable"
	echo 0 >"$tracing/tracing_on"
}

# After that, waits for the reader of trace_pipe with this PID to take the rest and end.
# Without the tracer, only a signal has a reader that is asleep look at tracing_on again.
await_reader() {
	if using_module; then
		kill -STOP "$1" && kill -CONT "$1"
	fi 2>/dev/null
	wait "$1"
}

# After that, has the next sampling_on begin with no counts and an empty buffer.
end_session() {
	echo nop >"$tracing/current_tracer"
	echo >"$tracing/trace"
}

# sysprof_stat NAME [DIRECTORY-OF-THE-FILE]
sysprof_stat() {
	awk -v name="$1" '$1 == name { print $2 }' "${2:-$(controls)}/sysprof_stats"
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
