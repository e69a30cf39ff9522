# SPDX-License-Identifier: GPL-2.0
TEST_GEN_PROGS := guests
TEST_PROGS_EXTENDED := report.sh
TEST_GEN_FILES := vmm guest64 guest32 workload

include ../sysprof.mk

$(TEST_GEN_PROGS): $(SELFTEST_LIB)
$(OUTPUT)/vmm $(OUTPUT)/guest32 $(OUTPUT)/guest64: layout.h

$(OUTPUT)/guest32 $(OUTPUT)/guest64: $(OUTPUT)/guest%: guest.c
	$(CC) $(CFLAGS) -m$* -idirafter /usr/include/x86_64-linux-gnu -fno-omit-frame-pointer \
		-mgeneral-regs-only -fno-stack-protector -fno-pie -static -nostdlib -Wl,-Ttext-segment=0x400000 \
		-o $@ $<

$(OUTPUT)/workload: ../tool/chains.c
	$(CC) $(CFLAGS) -fno-omit-frame-pointer -static -o $@ $<
