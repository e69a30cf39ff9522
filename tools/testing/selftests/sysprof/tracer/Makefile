# SPDX-License-Identifier: GPL-2.0
TEST_GEN_PROGS := controls stacks explain rate forms
TEST_PROGS := trace-cmd.sh selftest.sh
TEST_PROGS_EXTENDED := boot.sh ftracetest.sh
ifneq ($(filter x86%,$(ARCH)),)
TEST_GEN_PROGS += frame-pointers
TEST_GEN_FILES := chain32
CFLAGS += -fno-omit-frame-pointer
endif

include ../sysprof.mk

$(TEST_GEN_PROGS): $(SELFTEST_LIB)
$(OUTPUT)/chain32: CFLAGS += $(M32)
