# SPDX-License-Identifier: GPL-2.0

define HELP
make demo [TARGET=mipsel]     build, boot, profile sqlite3 and draw a flame graph
make test [TARGETS=...|all]   the host tests, then the booted ones; ONLY=REGEX picks some
make kernel [TARGET=t]        one guest kernel: $(ALL_TARGETS)
make tools                    build/bin/sysprof-trace
make install [PREFIX=DIR]     install it, its plugin and its manual page
make overlay KERNEL_SRC=DIR   put the tracer into your own Linux 6.12 tree
make accuracy, bench, stress  the measured figures
make lint [FILES=...]         the style checks and static analysis
make docs                     the manual as HTML, in build/docs
make setup                    install now the packages that the above install as needed
endef

ALL_TARGETS := x86_64 mipsel mips64el router debug
TARGET := x86_64
test: TARGETS := x86_64 mipsel
accuracy bench: TARGETS := x86_64 mipsel mips64el router
stress: TARGETS := debug mipsel

# What is set on our command line means something else to kbuild and kselftest.
MAKEOVERRIDES :=
unexport TARGET TARGETS KERNEL_SRC FILES
MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: help setup kernel tools install overlay test accuracy bench stress lint docs demo

help:
	@:$(info $(HELP))

setup:
	@scripts/setup build mips test lint

kernel:
	@scripts/setup build $(if $(filter x86_64 debug,$(TARGET)),,mips)
	@scripts/kernel $(TARGET)

tools:
	@scripts/setup build
	@mkdir -p build/tools build/bin
	@$(MAKE) -s -j$$(nproc) -C tools/tracing/sysprof-trace O=$(CURDIR)/build/tools
	@ln -sf ../tools/sysprof-trace build/bin/

install: tools
	@$(MAKE) -s -C tools/tracing/sysprof-trace O=$(CURDIR)/build/tools install

overlay:
	@scripts/overlay "$(patsubst ~/%,$(HOME)/%,$(KERNEL_SRC))"

test accuracy bench stress:
	@scripts/suite $@ host $(patsubst all,$(ALL_TARGETS),$(TARGETS))

lint:
	@scripts/lint $(FILES)

docs:
	@scripts/docs

demo:
	@scripts/demo $(TARGET)
