# SPDX-License-Identifier: GPL-2.0
TEST_PROGS := outputs.sh perf-maps.sh
TEST_GEN_FILES := jit

include ../sysprof.mk

$(OUTPUT)/jit: ../tool/jit.c
	$(CC) $(CFLAGS) -o $@ $<
