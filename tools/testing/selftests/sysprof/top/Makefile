# SPDX-License-Identifier: GPL-2.0
TEST_PROGS := top.sh

include ../sysprof.mk
