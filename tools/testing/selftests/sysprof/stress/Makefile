# SPDX-License-Identifier: GPL-2.0
TEST_GEN_PROGS := storm access
# These need fault injection, a clock of instructions, or a kernel that may be left locked down.
TEST_GEN_PROGS_EXTENDED := failures bounds pause
# This one is about the emulator.
TEST_GEN_PROGS_EXTENDED += machine
TEST_PROGS_EXTENDED := lockdown.sh
LOCAL_HDRS := troubles.h

include ../sysprof.mk

$(TEST_GEN_PROGS) $(TEST_GEN_PROGS_EXTENDED): root.c users.c leaks.c $(SELFTEST_LIB)
