# SPDX-License-Identifier: GPL-2.0
TEST_FILES := chains.c
TEST_PROGS_EXTENDED := save.sh record.sh names.sh reading.sh viewers.sh viewers.py \
		       sysprof-cli.sh
TEST_GEN_FILES := chains
ifeq ($(filter mips%,$(ARCH)),)
TEST_GEN_FILES += chains-other chains-lld chains-static chains-no-id mangled jit
endif

include ../sysprof.mk

flags-other := -DOTHER
flags-lld := -fuse-ld=lld -B$(dir $(realpath $(shell command -v ld.lld)))
flags-static := -static
flags-no-id := -Wl,--build-id=none
$(OUTPUT)/chains-%: chains.c
	$(CC) $(CFLAGS) $(flags-$*) -o $@ $<
