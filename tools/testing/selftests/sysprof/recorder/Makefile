# SPDX-License-Identifier: GPL-2.0
TEST_PROGS_EXTENDED := crowds.sh
TEST_GEN_FILES := crowd chains

include ../sysprof.mk

$(OUTPUT)/crowd: LDLIBS += -pthread
$(OUTPUT)/chains: ../tool/chains.c
	$(CC) $(CFLAGS) -o $@ $<
