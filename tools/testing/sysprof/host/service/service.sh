#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# systemd's own checks of the unit. No service is started.
# shellcheck disable=SC2317
# shellcheck source=../../../selftests/sysprof/lib.sh
. ../../../selftests/sysprof/lib.sh

unit=lib/systemd/system/sysprof-trace.service

install_tool() {
	make -s -C "$SYSPROF_TOP/tools/tracing/sysprof-trace" O="$SYSPROF_TOP/build/tools" \
		PREFIX="$scratch" install
	cd "$scratch" || exit
}

# It only warns of a setting that it does not know.
verify() {
	systemd-analyze verify --man=no "$unit" >log 2>&1 || fail "$(cat log)"
	! grep sysprof log || fail 'systemd has complaints'
}

the_unit_is_valid_and_off() {
	install_tool
	verify
	expect_match $unit "^ExecStart=$scratch/bin/sysprof-trace record"
	expect_eq 'links that turn it on' "$(find . -name '*.wants' -o -name '*.requires')" ''
}

record_takes_its_options() {
	install_tool
	options=$(sed -n 's/^Environment="OPTIONS=\(.*\)"$/\1/p' $unit)
	# shellcheck disable=SC2086
	bin/sysprof-trace record ${options:?} --help >/dev/null
}

the_manuals_additions_are_valid() {
	install_tool
	mkdir $unit.d
	awk '/^  \[Service\]/ { file = "addition" ++nr } !/^  / { file = "" }
	     file { sub(/^  /, ""); print >file }' \
		"$SYSPROF_TOP/Documentation/trace/sysprof-continuous.rst"
	for addition in addition1 addition2; do
		sed "s,=sysprof-trace ,=$scratch/bin/sysprof-trace ," $addition >$unit.d/added.conf
		verify
	done
}

run_tests the_unit_is_valid_and_off record_takes_its_options the_manuals_additions_are_valid
