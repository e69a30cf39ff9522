# SPDX-License-Identifier: GPL-2.0
TEST_PROGS := whole.sh
TEST_FILES := work.lua work.py work.sql

include ../sysprof.mk
