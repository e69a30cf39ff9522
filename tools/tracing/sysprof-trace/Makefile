# SPDX-License-Identifier: GPL-2.0
# make [O=DIR] [install PREFIX=/usr DESTDIR=DIR]

VERSION := 1.1
O ?= $(CURDIR)/build
PREFIX ?= /usr/local
PLUGIN_DIR ?= $(PREFIX)/lib/traceevent/plugins
PKG_CONFIG ?= pkg-config

LIBRARIES := libarchive libtracefs libtraceevent libtracecmd libdw sysprof-capture-4 zlib
CFLAGS ?= -O2 -g -flto=auto
override CFLAGS += -std=gnu11 -Wall -Wextra -Werror -fPIC -fvisibility=hidden
override CPPFLAGS += -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DVERSION='"$(VERSION)"' -I. \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES)))
LDLIBS := $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -liberty

SOURCES := $(filter-out plugin/%,$(wildcard */*.c))
OBJS := $(patsubst %.c,$(O)/%.o,$(filter-out build/%,$(SOURCES)))
PLUGIN_PARTS := decode/% model/% resolve/% util/% input/%

all: $(O)/sysprof-trace $(O)/plugin_sysprof.so

include write/build.mk

$(O)/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(O)/sysprof-trace: $(OBJS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(O)/plugin_sysprof.so: $(O)/plugin/plugin.o $(filter $(addprefix $(O)/,$(PLUGIN_PARTS)),$(OBJS))
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,--exclude-libs,ALL -o $@ $^ $(LDLIBS)

install: all
	install -D -m 755 $(O)/sysprof-trace $(DESTDIR)$(PREFIX)/bin/sysprof-trace
	install -D -m 644 $(O)/plugin_sysprof.so $(DESTDIR)$(PLUGIN_DIR)/plugin_sysprof.so
	install -D -m 644 sysprof-trace.1 $(DESTDIR)$(PREFIX)/share/man/man1/sysprof-trace.1
	install -D -m 755 sysprof-save.sh $(DESTDIR)$(PREFIX)/share/sysprof-trace/sysprof-save.sh
	sed 's,^ExecStart=/usr/,ExecStart=$(PREFIX)/,' sysprof-trace.service | \
		install -D -m 644 /dev/stdin \
		$(DESTDIR)$(PREFIX)/lib/systemd/system/sysprof-trace.service

clean:
	$(RM) $(OBJS) $(OBJS:.o=.d) $(O)/page.c $(O)/plugin/plugin.[od] \
		$(O)/sysprof-trace $(O)/plugin_sysprof.so

-include $(OBJS:.o=.d) $(O)/plugin/plugin.d
.PHONY: all install clean
