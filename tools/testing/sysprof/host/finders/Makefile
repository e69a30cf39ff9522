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
	$(filter-out %/trail.c $(unused-$(1)),$(wildcard $(top)/lib/sysprof_unwind/*.[ch]))
kernel-only := $(addprefix %/,regs.c perf.c kernel.c guest.c guest_memory.c copy.c recover.c text.c)
unused-mips := %/cfi.c %/eh_frame.c %/scalable.c
flags-x86 := -DCONFIG_SYSPROF_EH_FRAME -I$(top)/arch/x86/include \
	-I$(top)/arch/x86/kernel/sysprof \
	$(addprefix -idirafter $(linux)/,tools/arch/x86/include arch/x86/include)
decoder-x86 := $(O)/insn.o $(O)/inat.o
flags-arm64 := -DCONFIG_SYSPROF_EH_FRAME -I$(top)/arch/arm64/include
flags-mips := -I$(top)/arch/mips/include -I$(top)/arch/mips/kernel/sysprof -D__MIPSEL__ \
	$(addprefix -idirafter $(linux)/arch/mips/include,/ /uapi)

# The finder is compiled once for each way in which it is used: ARCH, ARCH-checked, ARCH-fuzzed.
define objects
objs-$(2) := $(patsubst $(top)/%.c,$(O)/$(2)/%.o,$(filter %.c,$(call finder,$(1)))) $(decoder-$(1))
$(O)/$(2)/%.o: $(top)/%.c $(filter %.h,$(common) $(call finder,$(1)))
	@mkdir -p $$(@D)
	$(3) $$(CFLAGS) $(flags-$(1)) -c -o $$@ $$<
endef

link = $(CFLAGS) $(flags-$(1)) -o $@ $(filter %.c %.o,$^) -lelf -ldw

define host-programs
$(eval $(call objects,$(1),$(1),$(CC)))
$(eval $(call objects,$(1),$(1)-checked,$(CC) $(SANITIZE)))
$(eval $(call objects,$(1),$(1)-fuzzed,clang $(SANITIZE) -fsanitize=fuzzer-no-link))
$(O)/$(1)-%: $(1)-%.c $(common) $(objs-$(1))
	$(CC) $$(call link,$(1))
$(O)/$(1)-tables $(O)/$(1)-code: $(O)/$(1)-%: %.c $(1)-isa.c $(common) $(objs-$(1))
	$(CC) $$(call link,$(1))
$(O)/$(1)-random: random.c fuzz.c $(1)-fuzz.c $(common) $(objs-$(1)-checked)
	$(CC) $(SANITIZE) $$(call link,$(1))
$(O)/$(1)-fuzzer: fuzz.c $(1)-fuzz.c $(common) $(objs-$(1)-fuzzed)
	clang $(SANITIZE) -fsanitize=fuzzer $$(call link,$(1))
.SECONDARY: $(objs-$(1))
endef
$(foreach arch,arm64 mips x86,$(eval $(call host-programs,$(arch))))

# The smallest Go program has all of the runtime's assembly.
$(O)/empty.go:
	printf 'package main\nfunc main() {}\n' >$@
$(O)/go.%: $(O)/empty.go
	GO111MODULE=off GOARCH=$* /usr/lib/go/bin/go build -ldflags='-s -w' -o $@ $<

include arm64.mk mips.mk x86.mk

check: $(check-arm64) $(check-mips) $(check-x86)
	@MAKEFLAGS= $(MAKE) -s -k O=$(O) run-check-arm64 run-check-mips run-check-x86

accuracy: $(accuracy-arm64) $(accuracy-mips) $(accuracy-x86)
	@MAKEFLAGS= $(MAKE) -s -k O=$(O) run-accuracy-arm64 run-accuracy-mips run-accuracy-x86

.PHONY: check accuracy
