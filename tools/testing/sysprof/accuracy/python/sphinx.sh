#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# The shares of a real program's functions, beside py-spy's of the same run.
# shellcheck source=tools/testing/selftests/sysprof/tool.sh
. ../tool.sh

py_spy=$(cd ../../.. && pwd)/pythons/$(uname -m)/py-spy/bin/py-spy

# It loads its modules with a first build, and then waits for the profilers.
start_sphinx() {
	mkdir source
	touch source/index.rst
	mkfifo ready go
	/usr/bin/python3 -c 'if 1:
		from sphinx.cmd.build import main
		options = ["-Q", "-C", "source"]
		main([*options, "first"])
		print(flush=True)
		open("go").read()
		main([*options, "second"])' >ready &
	sphinx=$!
	read -r _ <ready
	for copy in $(seq 24); do
		cp "$here/sysprof-internals.rst" "source/$copy.rst"
	done
}

the_hottest_functions_have_py_spys_shares() {
	cd "$scratch" || exit
	start_sphinx
	sysprof-trace record -q -p $sphinx &
	# Otherwise it would get its turn most often where Sphinx sleeps.
	chrt -f 1 "$py_spy" record -r 100 --nolineno -f raw -o theirs -p $sphinx >spy.log &
	until grep -q Sampling spy.log && [ -s profile.syscap ]; do
		kill -0 $!
		sleep 0.2
	done
	: >go
	wait
	fold profile.syscap
	/usr/bin/python3 "$here/compare.py" folded theirs
}

run_tests the_hottest_functions_have_py_spys_shares
