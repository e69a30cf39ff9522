# SPDX-License-Identifier: GPL-2.0
TEST_PROGS := outputs.sh

include ../sysprof.mk
