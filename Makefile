# SPDX-License-Identifier: GPL-2.0

define HELP
make demo [TARGET=t]          boot Debian's kernel with the module, and profile sqlite3
make test [TARGETS=...|all]   the host tests, then the booted ones; ONLY=REGEX picks some
make test FULL=1              the same, with every test on the module, and MIPS with two CPUs
make kernel [TARGET=t]        one guest kernel: $(ALL_TARGETS)
make tools                    build/bin/sysprof-trace
make install [PREFIX=DIR]     install it, its plugin and its manual page; takes DESTDIR
make deb                      the same as a Debian package, in build/deb
make module [KDIR=DIR]        sysprof.ko, for the running kernel or that one
make module-deb               the same as a Debian package for DKMS, in build/deb
make overlay KERNEL_SRC=DIR   put the tracer into your own Linux 6.12, 6.18 or 7.3 tree
make patches [LINUX=6.18]     the same as a series for git am, OpenWrt or Buildroot;
                              START=N gives its first number
make kernel-deb CONFIG=FILE   a Debian kernel package: your config, and the tracer
make accuracy, bench          the measured figures
make stress, fuzz             30 minutes a target; 10 minutes a parser
make delivery                 build other configurations; install and boot the packages
make lint [FILES=...]         the style checks and static analysis
make docs                     the manual as HTML, in build/docs
make setup                    install now the packages that the above install as needed
endef

ALL_TARGETS := x86_64 arm64 mipsel mips64el router debug lockdep stock stock-6.1 stock-arm64
TARGET := x86_64
demo: TARGET := stock
test: TARGETS := x86_64 stock mipsel
accuracy bench: TARGETS := x86_64 stock arm64 mipsel mips64el router
stress: TARGETS := debug mipsel
fuzz: TARGETS :=
delivery: TARGETS := x86_64 stock-6.1 stock-backports

# What is set on our command line means something else to kbuild and kselftest.
MAKEOVERRIDES :=
unexport TARGET TARGETS KERNEL_SRC FILES CONFIG START KDIR
MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: help setup kernel tools install deb module module-deb overlay patches kernel-deb
.PHONY: test accuracy bench stress fuzz delivery lint docs demo

# The shell does not expand this after NAME=.
home = $(patsubst ~/%,$(HOME)/%,$(1))

help:
	@:$(info $(HELP))

setup:
	@scripts/setup build arm64 mips test lint

kernel:
	@bash -c '. scripts/lib.sh && select_target "$$0" && setup_target' '$(TARGET)'
	@scripts/kernel $(TARGET)

tools:
	@scripts/setup tool
	@mkdir -p build/tools build/bin
	@$(MAKE) -s -j$$(nproc) -C tools/tracing/sysprof-trace O=$(CURDIR)/build/tools
	@ln -sf ../tools/sysprof-trace build/bin/

install: tools
	@$(MAKE) -s -C tools/tracing/sysprof-trace O=$(CURDIR)/build/tools install

deb: tools
	@scripts/deb

module:
	@scripts/local-module "$(call home,$(KDIR))"

module-deb:
	@scripts/module-deb

overlay:
	@scripts/overlay "$(call home,$(KERNEL_SRC))"

patches:
	@scripts/patches $(START)

kernel-deb:
	@scripts/kernel-deb "$(call home,$(CONFIG))"

test accuracy bench stress fuzz delivery:
	@scripts/suite $@ host $(patsubst all,$(ALL_TARGETS),$(TARGETS))

lint:
	@scripts/lint $(FILES)

docs:
	@scripts/docs

demo:
	@scripts/demo $(TARGET)
