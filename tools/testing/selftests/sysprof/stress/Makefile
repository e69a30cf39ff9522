# SPDX-License-Identifier: GPL-2.0
TEST_GEN_PROGS := storm

include ../sysprof.mk

$(TEST_GEN_PROGS): $(SELFTEST_LIB)
