# SPDX-License-Identifier: GPL-2.0
# These need a clock of instructions.
TEST_GEN_PROGS_EXTENDED := kinds threads devices cpus
TEST_PROGS_EXTENDED := record.sh
TEST_GEN_FILES := server
LOCAL_HDRS := timing.h

include ../sysprof.mk

$(TEST_GEN_PROGS_EXTENDED): timing.c $(SELFTEST_LIB)
$(TEST_GEN_PROGS_EXTENDED) $(TEST_GEN_FILES): LDLIBS += -pthread
