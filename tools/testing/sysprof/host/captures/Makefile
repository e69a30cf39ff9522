# SPDX-License-Identifier: GPL-2.0
# Captures, as Debian 12's Sysprof 3.46 and Debian 13's Sysprof 48 read and write them.

flags = $(patsubst -I%,-isystem %,$(shell pkg-config $(1)))
CFLAGS := -O2 -Wall -Wextra -Wno-unused-parameter -Werror
SYSPROF48 := $(SYSPROF_TOP)/build/sysprof48/usr
LIBRARIES48 := libsysprof-6.so.6 libsysprof-capture-4.a libc.so.6

check: $(O)/graph-3.46 $(O)/graph-48 $(O)/write-48
	@O=$(O) ./captures.sh

$(O)/graph-3.46: ../../../selftests/sysprof/tool/callgraph.c
	$(CC) $(CFLAGS) -o $@ $< $(call flags,--cflags --libs sysprof-4)

# The libraries that Sysprof's needs are found when scripts/sysprof48 runs the program.
$(O)/%-48: %-48.c
	$(SYSPROF_TOP)/scripts/sysprof48
	$(CC) $(CFLAGS) -o $@ $< -isystem $(SYSPROF48)/include/sysprof-6 \
		$(addprefix $(SYSPROF48)/lib/x86_64-linux-gnu/,$(LIBRARIES48)) \
		$(call flags,--cflags --libs gio-2.0) -Wl,--allow-shlib-undefined

.PHONY: check
