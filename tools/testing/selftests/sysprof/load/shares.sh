#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# A program that splits its time 50:50 reads so, whatever one half does and however it is recorded.
. ../tool.sh

# In 1000. Chance alone moves the share in a short run by a point, and by two where
# cat takes half of the CPU and few samples are left.
ms=2000 slack=50 classic_slack=90
[ "$1" != --long ] || ms=12000 slack=20 classic_slack=20

saved=$(mktemp -d)
trap 'rm -rf "$saved"' EXIT
cp halves hop.so nothing halves.sh ../lib.sh "$saved"
case $SYSPROF_TARGET in
x86_64) ways='classic packed record' ;;
stock*) ways='packed record' ;;
*)      ways='classic packed' ;;
esac
symbols=$SYSPROF_TOP/build/$SYSPROF_TARGET/obj/System.map
# shellcheck disable=SC2086
"$SYSPROF_TOP/scripts/vm" -t "$SYSPROF_TARGET" --icount=3 --timeout 2400 --dir "$saved" \
	./halves.sh $ms $ways >"$saved/log" 2>&1 || fail "Bail out! $(cat "$saved/log")"
mkdir "$saved/run"
cp halves "$saved/run"

# expect_half WAY-CASE
expect_half() {
	cd "$scratch" || exit
	# Debian's kernels come without it, and their traces name the kernel's frames.
	if [ -f "$symbols" ]; then
		fold --sysroot "$saved" --kallsyms "$symbols" "$saved/$1.trace"
	else
		fold --sysroot "$saved" "$saved/$1.trace"
	fi
	share=$((1000 * $(count folded ';flat_half') / $(count folded .)))
	echo "$1: the flat half has $share in 1000; $(grep -m 1 samples log)"
	echo $share >>"$saved/shares"
	most=$slack
	[ "${1%-*}" != classic ] || most=$classic_slack
	expect_range "$1: the flat half, in 1000" $share $((500 - most)) $((500 + most))
	expect_match log ' 0 lost'
	expect_eq "the tracer's frames" \
		"$(count folded ';(task_work_fn|sysprof_slow_walk|deliver_result)_')" 0
}

expect_halves() {
	for way in $ways; do
		expect_half "$way-$1"
	done
}

beside_short_processes() {
	expect_halves short
}

beside_500_frames() {
	expect_halves deep
}

beside_300_libraries() {
	expect_halves libraries
}

at_a_period_of_100_us() {
	expect_halves fast
}

when_cat_cannot_keep_up() {
	expect_half "${ways%% *}-crowd"
}

the_mean_of_them_all_is_within_two_points() {
	expect_range 'the mean, in 1000' \
		"$(awk '{ sum += $1 } END { printf "%d", sum / NR }' "$saved/shares")" 480 520
}

run_tests beside_short_processes beside_500_frames beside_300_libraries at_a_period_of_100_us \
	when_cat_cannot_keep_up the_mean_of_them_all_is_within_two_points
