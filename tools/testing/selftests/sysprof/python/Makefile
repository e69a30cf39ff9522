# SPDX-License-Identifier: GPL-2.0
TEST_GEN_PROGS := lists
TEST_PROGS := recording.sh
TEST_PROGS_EXTENDED := chains.sh
TEST_GEN_FILES := embed python-next
TEST_FILES := work.py judge.py cases.py

include ../sysprof.mk

$(TEST_GEN_PROGS): $(SELFTEST_LIB)
$(OUTPUT)/python-next: LDFLAGS += -rdynamic
