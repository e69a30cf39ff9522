# SPDX-License-Identifier: GPL-2.0
# make O=DIRECTORY TARGET=TARGET DIRECTORY/PROGRAM...

top := $(abspath ../../../../../..)
go := GO111MODULE=off GOFLAGS=-buildvcs=false /usr/lib/go/bin/go
bolt := $(firstword $(wildcard /usr/lib/llvm-*/bin/llvm-bolt))
cross-arm64 := aarch64-linux-gnu-
cross-mipsel := mipsel-linux-gnu-
cross-mips64el := mips64el-linux-gnuabi64-
goarch-arm64 := arm64
goarch-mipsel := mipsle
goarch-mips64el := mips64le
cross := $(cross-$(TARGET))
flags := -O2 -Wall -Wextra -Werror
compile = $(cross)gcc $(flags) -o $@ $<

libs-openssl := -lcrypto
libs-jpeg := -ljpeg
libs-luajit := -lluajit-5.1
$(O)/%: %.c work.h
	$(compile) $(libs-$*)

$(O)/boost: boost.cc work.h
	g++ $(flags) -o $@ $< -lboost_context

$(O)/huge-text: chain.c work.h
	$(compile) -DMOVE_TEXT -fno-toplevel-reorder

# A long run path does not fit, so patchelf adds a segment and moves the headers.
$(O)/patched-exec: flags += -no-pie
$(O)/patched-%: chain.c work.h
	$(compile)
	patchelf --set-rpath /$$(printf %0700d 0) $@

$(O)/bolt-exec $(O)/bolt-part: flags += -no-pie
functions-part := -funcs=middle,leaf
$(O)/bolt-%: chain.c work.h
	$(compile) -Wl,--emit-relocs
	$(bolt) $@ -o $@.new $(or $(functions-$*),-lite=0) >/dev/null
	mv $@.new $@

ifeq ($(cross),)
$(O)/musl-static: flags += -static
$(O)/musl-%: musl.c work.h
	musl-gcc $(flags) -o $@ $<
else
# OpenSSL's headers are the same for every architecture, as far as this program goes.
$(O)/openssl: flags += -idirafter /usr/include/x86_64-linux-gnu
libs-openssl = $(wildcard $(top)/build/$(TARGET)/rootfs/usr/lib/*/libcrypto.so.3)
machine := $(TARGET:arm64=aarch64)
musl = $(top)/build/$(TARGET)/rootfs/usr/$(1)/$(machine)-linux-musl
link-static := -static -no-pie
link-shared := -Wl,--dynamic-linker=/lib/ld-musl-$(machine).so.1
$(O)/musl-%: musl.c work.h
	$(compile) -nostdinc -isystem $(call musl,include) -nostdlib $(link-$*) \
		-L$(call musl,lib) $(call musl,lib)/Scrt1.o -lc -lgcc
endif

$(O)/go: work.go
	GOARCH=$(goarch-$(TARGET)) $(go) build -o $@ $<

$(O)/cgo: $(wildcard cgo/*) work.h
	GOARCH=$(goarch-$(TARGET)) CGO_ENABLED=1 CC=$(cross)gcc $(go) build -o $@ ./cgo

$(O)/rust: rust.rs
	/usr/bin/rustc -O --edition 2021 -o $@ $<

$(O)/Work.class: Work.java
	javac -d $(O) $<

$(O)/work.js: work.js
	cp $< $@

.DELETE_ON_ERROR:
