# SPDX-License-Identifier: GPL-2.0
# Captures, as Debian 12's Sysprof 3.46 and Debian 13's Sysprof 48 read and write them.

CFLAGS := -O2 -Wall -Wextra -Wno-unused-parameter -Werror \
	  -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74

check: $(O)/graph-3.46 $(O)/graph-48 $(O)/write-48
	@O=$(O) ./captures.sh

# The libraries that Sysprof's needs are found when scripts/sysprof runs the program.
# $(call build,VERSION,HEADERS,LIBRARIES)
define build
$(SYSPROF_TOP)/scripts/sysprof $(1)
$(CC) $(CFLAGS) -o $@ $< -isystem $(SYSPROF_TOP)/build/sysprof-$(1)/usr/include/$(2) \
	$(addprefix $(SYSPROF_TOP)/build/sysprof-$(1)/usr/lib/x86_64-linux-gnu/,$(3) libc.so.6) \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags --libs gio-2.0)) \
	-Wl,--allow-shlib-undefined
endef

$(O)/%-3.46: %-3.46.c
	$(call build,3.46,sysprof-4,libsysprof-4.so)

$(O)/%-48: %-48.c
	$(call build,48,sysprof-6,libsysprof-6.so.6 libsysprof-capture-4.a)

.PHONY: check
