# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# What the tool's tests share.
# shellcheck source=tools/testing/selftests/sysprof/lib.sh
. ../lib.sh

here=$PWD
# shellcheck disable=SC2034
chains=$here/chains

# The samples of a folded profile whose stack matches: count FILE EXTENDED-REGEX
count() {
	sed 's/ [0-9]*$//' "$1" | grep -anE -- "$2" | cut -d: -f1 |
		awk 'NR == FNR { hit[$1]; next }
		     FNR in hit { sum += $NF } END { print sum + 0 }' - "$1"
}

# expect_stacks FILE EXTENDED-REGEX LEAST [MOST]
expect_stacks() {
	(expect_range "samples like $2" "$(count "$1" "$2")" "$3" ${4:+"$4"}) ||
		fail "$(awk '{ print " ", $NF, $0 }' "$1" | sort -rn | head -n 8)"
}

# Reports into the file "folded", with the messages in "log".
fold() {
	sysprof-trace report -f folded -o folded "$@" 2>log || fail "$(cat log)"
}

# The command fails, and says why: refused EXTENDED-REGEX COMMAND...
refused() {
	why=$1
	shift
	if "$@" >log 2>&1; then
		fail "$* succeeded"
	fi
	expect_match log "$why"
}

build_id() {
	readelf -n "$1" | sed -n 's/.*Build ID: //p'
}

expect_chains() {
	expect_stacks folded ';main;sixty;busy$' 30
	expect_stacks folded ';main;thirty;busy$' 10
}

# Boots the target once, and saves one run of chains in every form into $saved.
save_traces() {
	saved=$(mktemp -d)
	trap 'rm -rf "$saved"' EXIT
	cp "$chains" "$saved"
	cp "$here/save.sh" "$SYSPROF_TOP/tools/tracing/sysprof-trace/sysprof-save.sh" "$saved"
	[ "$SYSPROF_TARGET" = x86_64 ] || set -- --icount=4
	"$SYSPROF_TOP/scripts/vm" -t "$SYSPROF_TARGET" "$@" --dir "$saved" ./save.sh \
		>"$saved/log" 2>&1 || fail "Bail out! $(cat "$saved/log")"
	built=$SYSPROF_TOP/build/$SYSPROF_TARGET
	names="--kallsyms $saved/kallsyms"
	[ "$SYSPROF_TARGET" = x86_64 ] || names="$names --sysroot $built/rootfs"
}
