# SPDX-License-Identifier: GPL-2.0
# The kernel's rule finders, built for the host and measured against independent truths.

top := $(abspath ../../../../..)
linux := $(top)/build/linux
MAKEFLAGS += --no-builtin-rules $(if $(filter run-%,$(MAKECMDGOALS)),,-j$(shell nproc))

CFLAGS := -O2 -g -Wall -Wextra -Wno-unused-parameter -Wno-sign-compare -Werror -D_GNU_SOURCE \
	-fno-strict-aliasing -fno-strict-overflow -I../include -I$(top)/include
SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
common := memory.c $(wildcard *.h ../include/*/*.h $(top)/include/linux/sysprof_*.h)
finder = $(filter-out $(kernel-only),$(wildcard $(top)/arch/$(1)/kernel/sysprof/*.[ch])) \
	$(filter-out $(unused-$(1)),$(wildcard $(top)/lib/sysprof_unwind/*.[ch]))
kernel-only := %/regs.c %/perf.c %/kernel.c %/guest.c %/guest_memory.c %/recover.c %/text.c
unused-mips := %/cfi.c %/eh_frame.c
flags-x86 := -DCONFIG_SYSPROF_EH_FRAME -I$(top)/arch/x86/include -ldw \
	$(addprefix -idirafter $(linux)/,tools/arch/x86/include arch/x86/include)
objs-x86 := $(O)/insn.o $(O)/inat.o
flags-mips := -I$(top)/arch/mips/include -I$(top)/arch/mips/kernel/sysprof -D__MIPSEL__ \
	$(addprefix -idirafter $(linux)/arch/mips/include,/ /uapi)

define host-programs
$(O)/$(1)-%: $(1)-%.c $(common) $(call finder,$(1)) $(objs-$(1))
	$$(CC) $$(CFLAGS) -o $$@ $$(filter %.c %.o,$$^) $(flags-$(1)) -lelf
$(O)/$(1)-random: random.c fuzz.c $(1)-fuzz.c $(common) $(call finder,$(1)) $(objs-$(1))
	$$(CC) $$(CFLAGS) $$(SANITIZE) -o $$@ $$(filter %.c %.o,$$^) $(flags-$(1)) -lelf
$(O)/$(1)-fuzzer: fuzz.c $(1)-fuzz.c $(common) $(call finder,$(1)) $(objs-$(1))
	clang $$(CFLAGS) $$(SANITIZE) -fsanitize=fuzzer -o $$@ $$(filter %.c %.o,$$^) \
		$(flags-$(1)) -lelf
endef
$(foreach arch,mips x86,$(eval $(call host-programs,$(arch))))

include mips.mk x86.mk

check: $(check-mips) $(check-x86)
	@MAKEFLAGS= $(MAKE) -s -k O=$(O) run-check-mips run-check-x86

accuracy: $(accuracy-mips) $(accuracy-x86)
	@MAKEFLAGS= $(MAKE) -s -k O=$(O) run-accuracy-mips run-accuracy-x86

.PHONY: check accuracy
