# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
saved=$(cd ../saved/1.0 && pwd)
cd ../../../selftests/sysprof/tool || exit
# shellcheck source=tools/testing/selftests/sysprof/tool.sh
. ../tool.sh

# Unpacks a saved file as "trace", with its profile in "wanted" and its totals in "totals".
take() {
	cd "$scratch" || exit
	zcat "$saved/$1.gz" >trace
	fold trace
	mv folded wanted
	expect_stacks wanted . 10
	grep -v warning log >totals
}

# The file, or standard input, gives that profile and those totals: expect_same WHAT [FILE]
expect_same() {
	fold "${2:--}"
	cmp -s wanted folded || fail "$1 gives another profile: $(cat log)"
	grep -v 'no names for' log | diff totals - || fail "$1 gives other totals"
}

# flip FILE OFFSET MASK
flip() {
	byte=$(od -An -tu1 -j "$2" -N 1 "$1")
	printf %b "\\0$(printf %o $((byte ^ $3)))" |
		dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}
