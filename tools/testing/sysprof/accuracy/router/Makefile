# SPDX-License-Identifier: GPL-2.0
TEST_PROGS_EXTENDED := shares.sh
TEST_GEN_FILES := nat

include ../../../selftests/sysprof/sysprof.mk

$(OUTPUT)/nat: $(SELFTESTS)/router/nat.c $(SELFTESTS)/router/network.c
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^
