# SPDX-License-Identifier: GPL-2.0
TEST_GEN_PROGS := forwarding
TEST_PROGS_EXTENDED := workstation.sh save.sh ssh.sh
TEST_GEN_FILES := nat
TEST_FILES := ../../../../tracing/sysprof-trace/sysprof-save.sh

include ../sysprof.mk

$(TEST_GEN_PROGS): $(SELFTEST_LIB)
$(OUTPUT)/nat $(OUTPUT)/forwarding: network.c
$(OUTPUT)/nat: LDFLAGS += -Wl,--build-id=none
