# SPDX-License-Identifier: GPL-2.0
# What a collection's Makefile includes in place of lib.mk.

SELFTESTS := $(patsubst %/,%,$(dir $(lastword $(MAKEFILE_LIST))))

# Outside a kernel tree, this says where kselftest's own files are.
KSFT_DIR ?= ../..
ARCH ?= $(shell uname -m)
OUTPUT ?= $(CURDIR)

CFLAGS += -O2 -g -D_FILE_OFFSET_BITS=64 -Wall -Wextra -I$(SELFTESTS)/lib -isystem $(KSFT_DIR)
ifeq ($(SYSPROF_TARGET),router)
LDFLAGS += -static
endif

# Debian has one set of kernel headers for both word sizes.
M32 := -m32 -idirafter /usr/include/x86_64-linux-gnu

include $(KSFT_DIR)/lib.mk

SELFTEST_SOURCES := $(wildcard $(SELFTESTS)/lib/*.c)
SELFTEST_LIB := $(OUTPUT)/libselftest.a
LOCAL_HDRS += $(wildcard $(SELFTESTS)/lib/*.h)
EXTRA_CLEAN += $(SELFTEST_LIB) $(OUTPUT)/lib-*.o

$(OUTPUT)/lib-%.o: $(SELFTESTS)/lib/%.c $(LOCAL_HDRS)
	$(Q)$(CC) $(CFLAGS) -c -o $@ $<

$(SELFTEST_LIB): $(SELFTEST_SOURCES:$(SELFTESTS)/lib/%.c=$(OUTPUT)/lib-%.o)
	$(Q)$(CROSS_COMPILE)ar rcs $@ $^
