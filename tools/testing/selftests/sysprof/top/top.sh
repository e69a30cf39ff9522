#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# sysprof-trace top groups and filters as report does.
# shellcheck disable=SC2086
. ../tool.sh

# Starts a busy process of this name, in a cgroup of this name.
start() {
	mkdir -p "/sys/fs/cgroup/$1"
	# shellcheck disable=SC2016
	nice -n 19 sh -c 'echo $$ >"/sys/fs/cgroup/$0/cgroup.procs"; printf "$0" >/proc/self/comm
	       while :; do :; done' "$1" &
	until [ "$(cat /proc/$!/comm)" = "$1" ]; do sleep 0.1; done
}

start_three() {
	cd "$scratch" || exit
	start one
	one=$!
	start two
	two=$!
	start three
}

# Writes tables into "tables" until one has a row that matches: top_until EXTENDED-REGEX OPTION...
top_until() {
	row=$1
	shift
	: >tables
	sysprof-trace top -i 0.5 "$@" >tables &
	until grep -qE -- "$row" tables; do
		kill -0 $!
		sleep 0.1
	done
	kill $!
	wait $!
}

# The last words of all rows, each once.
names() {
	awk '$1 ~ /%$/ { print $NF }' tables | sort -u | xargs
}

rows_can_be_grouped_by_several_keys() {
	start_three
	top_until " $one +one +$one +one +/one +dash +[^ ]+\$" --sort process,total \
		--group thread,cgroup,function
}

the_filters_of_report_choose_the_rows() {
	start_three
	for filter in '--comm tw? --time +0.1,' "-t $two" "-p $two-$two" \
		'--cgroup /two --cgroup /absent'; do
		set -f
		top_until ' two$' -g process $filter
		expect_eq "the rows of $filter" "$(names)" two
	done
	expect_match tables 'the filters select [1-9]'
	sysprof-trace top -i 0.5 -c 2 --time +1000, >tables
	expect_eq 'the rows of a later time' "$(names)" ''
	expect_match tables '^[1-9][0-9]* samples .*the filters select 0$'
}

a_key_changes_the_grouping() {
	start_three
	{
		for heading in Function Process Thread Cgroup; do
			until grep -qs $heading screen; do sleep 0.1; done
			printf g
		done
		until grep -qs /usr/bin/dash screen; do sleep 0.1; done
		printf q
	} | TERM=xterm script -qefc 'stty rows 40 cols 100; sysprof-trace top -i 0.5' \
		screen >/dev/null
	expect_match screen 'g: group'
}

run_tests rows_can_be_grouped_by_several_keys the_filters_of_report_choose_the_rows \
	a_key_changes_the_grouping
