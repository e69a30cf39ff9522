# SPDX-License-Identifier: GPL-2.0
TEST_PROGS := changes.sh
TEST_PROGS_EXTENDED := bpf.sh map-cost.sh node.sh
TEST_FILES := forty.js
TEST_GEN_FILES := rejit long-map filter user one.so two.so

include ../sysprof.mk

$(OUTPUT)/%.so: library.c
	$(CC) $(CFLAGS) -shared -fPIC -Wl,--build-id=none -DVERSION=version_$* -o $@ $<
