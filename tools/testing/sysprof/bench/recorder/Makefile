# SPDX-License-Identifier: GPL-2.0
TEST_PROGS_EXTENDED := memory.sh
TEST_GEN_FILES := chains

include ../../../selftests/sysprof/sysprof.mk

$(OUTPUT)/chains: $(SELFTESTS)/tool/chains.c
	$(CC) $(CFLAGS) -o $@ $<
