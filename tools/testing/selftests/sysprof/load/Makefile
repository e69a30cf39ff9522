# SPDX-License-Identifier: GPL-2.0
TEST_GEN_PROGS := pending files
# These need a clock of instructions.
TEST_GEN_PROGS_EXTENDED := weights
TEST_PROGS_EXTENDED := shares.sh halves.sh
TEST_GEN_FILES := hop.so halves nothing
LOCAL_HDRS := hop.h server.h

include ../sysprof.mk

$(TEST_GEN_PROGS) $(TEST_GEN_PROGS_EXTENDED): $(SELFTEST_LIB)
$(OUTPUT)/files: server.c
$(OUTPUT)/nothing: LDFLAGS += -static

$(OUTPUT)/hop.so: hop.c hop.h
	$(CC) $(CFLAGS) -shared -fPIC -o $@ $<
