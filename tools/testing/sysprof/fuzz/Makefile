# SPDX-License-Identifier: GPL-2.0
# libFuzzer, with the address and undefined-behaviour sanitizers, on the tool's parsers
# and the kernel's rule finders. FUZZERS picks some, and FUZZ_SECONDS is for each.

top := $(abspath ../../../..)
tool := $(top)/tools/tracing/sysprof-trace
export O

FUZZ_SECONDS ?= 600
corpora := text pages captures programs lists interpreters arm64 mips x86
# The others are in ../host/walks.
chosen := $(filter $(corpora),$(or $(FUZZERS),$(corpora)))
program-text := traces
program-pages := traces
program-captures := traces
program-arm64 := arm64-fuzzer
program-mips := mips-fuzzer
program-x86 := x86-fuzzer
program = $(or $(program-$(1)),$(1))
programs := $(sort $(foreach corpus,$(chosen),$(O)/$(call program,$(corpus))))
pairs := $(foreach corpus,$(chosen),$(corpus)=$(call program,$(corpus)))

SANITIZE := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
LIBRARIES := libarchive libtracefs libtraceevent libtracecmd libdw sysprof-capture-4 zlib

check: $(programs)
	@./run 0 $(pairs)

fuzz: $(programs)
	@./run $(FUZZ_SECONDS) $(pairs)

$(O)/tool/sysprof-trace: FORCE
	$(MAKE) -j$$(nproc) -C $(tool) O=$(@D) CC=clang CFLAGS='$(SANITIZE)' $@

$(O)/%-fuzzer: FORCE
	$(MAKE) -C ../host/finders O=$(O) $@

$(O)/%: %.c input.h $(O)/tool/sysprof-trace
	clang $(SANITIZE) -fsanitize=fuzzer -Wall -Wextra -Werror -D_GNU_SOURCE -I$(tool) -o $@ $< \
		$$(find $(O)/tool -name '*.o' ! -name main.o) \
		$$(pkg-config --cflags --libs $(LIBRARIES)) -liberty

.PHONY: check fuzz FORCE
