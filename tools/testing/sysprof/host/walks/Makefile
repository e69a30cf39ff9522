# SPDX-License-Identifier: GPL-2.0
# libFuzzer on the fast path, the guest walker and that of lists, which are built for the host.

top := $(abspath ../../../../..)
linux := $(top)/build/linux
x86 := $(top)/arch/x86/kernel/sysprof

FUZZ_SECONDS ?= 600
FUZZERS ?= replay guest list
chosen := $(addprefix $(O)/,$(filter replay guest list,$(FUZZERS)))

CC := clang
CFLAGS := -O1 -g -Wall -Wextra -Wno-unused-parameter -Wno-sign-compare -Werror -D_GNU_SOURCE \
	-Wno-missing-field-initializers -fno-strict-aliasing -fno-strict-overflow \
	-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
	-Iinclude -I../include -I$(top)/include -I$(top)/arch/x86/include \
	$(addprefix -idirafter $(linux)/,tools/arch/x86/include arch/x86/include)
headers := input.h $(wildcard include/*/*.h $(top)/include/linux/sysprof_*.h $(x86)/*.h)

check: $(O)/replay $(O)/guest $(O)/list
	@./run '-seed=1 -runs=20000' $^

fuzz: $(chosen)
	@./run -max_total_time=$(FUZZ_SECONDS) $^

$(O)/replay: replay.c $(addprefix $(top)/lib/sysprof_unwind/,go_step.c trail.c) $(headers)
	$(CC) $(CFLAGS) -o $@ $(filter %.c,$^)

$(O)/guest: guest.c $(addprefix $(x86)/,guest.c guest_memory.c decode.c prologue.c scan.c values.c) \
	    $(addprefix $(top)/lib/sysprof_unwind/,window.c go_step.c) $(O)/insn.o $(O)/inat.o \
	    $(headers)
	$(CC) $(CFLAGS) -o $@ $(filter %.c %.o,$^)

$(O)/list: list.c $(addprefix $(top)/kernel/trace/sysprof/unwind/,list.c list.h) $(headers)
	$(CC) $(CFLAGS) -I$(top)/kernel/trace/sysprof/unwind -o $@ $(filter %.c,$^)

$(O)/insn.o $(O)/inat.o:
	$(MAKE) -C ../finders O=$(O) $@

.PHONY: check fuzz
