# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# shellcheck source=scripts/lib.sh
. ../../../../scripts/lib.sh
# shellcheck source=tools/testing/selftests/sysprof/lib.sh
. "$top/tools/testing/selftests/sysprof/lib.sh"

as_user() {
	GIT_CONFIG_GLOBAL=/dev/null git -c user.name=tester -c user.email=tester@localhost "$@"
}

# Commits the files of a kernel tree that the series changes, and applies the series.
apply_series() (
	cd "$1" || exit
	as_user init --quiet
	{ patched_files "$top"/patches/*.patch && echo MAINTAINERS; } | xargs git add --force
	as_user commit --quiet --message base
	as_user am --quiet --whitespace=error "$build"/patches/*.patch
)
