#!/bin/sh
# SPDX-License-Identifier: GPL-2.0
# For "save": what a killed recorder leaves, with the tracer's lists of Python's frames in it.
set -e
out=$PWD
cp cases.py sysprof-trace /run
cd /run
ln -s /usr/bin/python3 chains
# shellcheck disable=SC2016
./sysprof-trace record -o "$out/pages.tar" --period 5000 sh -c './chains -S cases.py short
	cd /sys/kernel/tracing/instances/*
	echo 0 >tracing_on
	sleep 1
	cp sysprof_stats "$0/stats"
	kill -9 $PPID' "$out" || test -s "$out/stats"
