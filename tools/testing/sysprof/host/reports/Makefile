# SPDX-License-Identifier: GPL-2.0
# What the reports say of made-up traces, whose true profiles are known.

TOOL := $(SYSPROF_TOP)/tools/tracing/sysprof-trace

check: $(O)/short-names $(O)/mangled.so
	@status=0; \
	for test in ./totals.py ./tables.py ./diff.py ./waits.py $(O)/short-names; do \
		O=$(O) PYTHONDONTWRITEBYTECODE=1 $$test || status=1; \
	done; \
	exit $$status

$(O)/short-names: short-names.c $(TOOL)/profile/short-name.c
	$(CC) -O2 -Wall -Wextra -Werror -fsanitize=address -D_GNU_SOURCE -I$(TOOL) -o $@ $^ \
		$(TOOL)/util/memory.c

$(O)/mangled.so: mangled.c
	$(CC) -shared -nostdlib -Wl,--build-id=0x0123456789abcdef -o $@ $<

.PHONY: check
