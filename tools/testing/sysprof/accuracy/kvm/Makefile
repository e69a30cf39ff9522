# SPDX-License-Identifier: GPL-2.0
TEST_PROGS_EXTENDED := linux.sh
TEST_GEN_FILES := workload share

include ../../../selftests/sysprof/sysprof.mk

$(OUTPUT)/share: LDFLAGS += -static
$(OUTPUT)/workload: $(SELFTESTS)/tool/chains.c
	$(CC) $(CFLAGS) -fno-omit-frame-pointer -static -o $@ $<
