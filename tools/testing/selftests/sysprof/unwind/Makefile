# SPDX-License-Identifier: GPL-2.0
builds := O2 O0 static
ifeq ($(filter mips%,$(ARCH)),)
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
TEST_GEN_PROGS += shapes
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
flags-mips16e := -Os -mips16
$(OUTPUT)/subject-%: subject.c
	$(CC) $(CFLAGS) $(LDFLAGS) $(flags-$*) -o $@ $<

$(OUTPUT)/subject-patchelf: subject.c
	$(CC) $(CFLAGS) $(LDFLAGS) -no-pie -o $@ $<
	patchelf --set-rpath /$$(printf %0600d 0) $@

$(OUTPUT)/small_plugin.so: CFLAGS += -DFRAME=256
$(OUTPUT)/large_plugin.so: CFLAGS += -DFRAME=1024
$(OUTPUT)/%.so: plugin.c
	$(CC) $(CFLAGS) -DNAME=$* -shared -fPIC -o $@ $<
