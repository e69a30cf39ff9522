# SPDX-License-Identifier: GPL-2.0
builds := O2 O0 static
ifneq ($(filter arm64 aarch64,$(ARCH)),)
builds += signed no-records no-tables clang
only-arm64 := arm64
else ifeq ($(filter mips%,$(ARCH)),)
builds += 32 32static
else ifneq ($(findstring mips64,$(CROSS_COMPILE)),)
builds += n32 o32
else
builds += mips16e
endif
ifeq ($(SYSPROF_TARGET),router)
builds := O2 mips16e
else
TEST_GEN_PROGS := changes files
TEST_GEN_FILES := small_plugin.so large_plugin.so subject-patchelf
endif
TEST_GEN_PROGS += shapes $(only-arm64)
TEST_GEN_FILES += $(if $(only-arm64),arm32 vectors-gcc vectors-clang)
TEST_GEN_FILES += $(builds:%=subject-%)

include ../sysprof.mk

$(TEST_GEN_PROGS): $(SELFTEST_LIB)
$(OUTPUT)/shapes: CFLAGS += -DBUILDS='"$(builds)"'

flags-O0 := -O0
flags-static := -static
flags-32 := $(M32)
flags-32static := $(M32) -static
flags-n32 := -mabi=n32
flags-o32 := -mabi=32
flags-signed := -mbranch-protection=pac-ret+leaf+b-key+bti
flags-no-records := -fomit-frame-pointer
flags-no-tables := -fno-asynchronous-unwind-tables -fno-unwind-tables
flags-mips16e := -Os -mips16
$(OUTPUT)/subject-%: subject.c
	$(CC) $(CFLAGS) $(LDFLAGS) $(flags-$*) -o $@ $<

$(OUTPUT)/subject-patchelf: subject.c
	$(CC) $(CFLAGS) $(LDFLAGS) -no-pie -o $@ $<
	patchelf --set-rpath /$$(printf %0600d 0) $@

$(OUTPUT)/arm32: arm32.S
	clang --target=armv7-linux-gnueabihf -fuse-ld=lld -nostdlib -static -o $@ $<

$(OUTPUT)/vectors-%: vectors.c
	$(CC) $(CFLAGS) -march=armv8.2-a+sve -fomit-frame-pointer -o $@ $<

$(OUTPUT)/subject-clang $(OUTPUT)/vectors-clang: CC = clang --target=aarch64-linux-gnu

$(OUTPUT)/small_plugin.so: CFLAGS += -DFRAME=1536
$(OUTPUT)/large_plugin.so: CFLAGS += -DFRAME=2048
$(OUTPUT)/%.so: plugin.c
	$(CC) $(CFLAGS) -DNAME=$* -shared -fPIC -o $@ $<
