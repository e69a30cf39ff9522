#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# Python's chains of calls, in each kind of interpreter. With FULL, also in conda-forge's.
# shellcheck disable=SC2317
. ../tool.sh

pythons=$(cd ../../.. && pwd)/pythons/$(uname -m)
seconds=${FULL:+20} bounds=${FULL:+99.5 0.1}

# expect_true_chains COMMAND...
expect_true_chains() {
	cd "$scratch" || exit
	cp "$here/work.py" .
	span=$(sysprof-trace record -q -- "$@" work.py "${seconds:-2}" 2>log) || fail "$(cat log)"
	fold --time "$span"
	# shellcheck disable=SC2086
	/usr/bin/python3 "$here/judge.py" folded ${bounds:-98 0.5}
}

debians_stripped_python() {
	expect_true_chains /usr/bin/python3
}

a_shared_libpython() {
	expect_true_chains env PYTHONHOME=/usr "$here/embed" \
		"lib$(basename "$(realpath /usr/bin/python3)").so.1.0"
}

debian_13_in_a_container() {
	root=$pythons/debian-13
	expect_true_chains unshare -mpf sh -c "mount --bind . $root/tmp
		exec chroot $root /usr/bin/env -C /tmp python3.13 \"\$@\"" -
}

conda_forges_3_11() {
	expect_true_chains "$pythons/3.11/bin/python"
}

conda_forges_3_12() {
	expect_true_chains "$pythons/3.12/bin/python"
}

conda_forges_3_13() {
	expect_true_chains "$pythons/3.13/bin/python"
}

conda_forges_3_14() {
	expect_true_chains "$pythons/3.14/bin/python"
}

set -- debians_stripped_python a_shared_libpython debian_13_in_a_container
[ -z "$FULL" ] ||
	set -- "$@" conda_forges_3_11 conda_forges_3_12 conda_forges_3_13 conda_forges_3_14
run_tests "$@"
