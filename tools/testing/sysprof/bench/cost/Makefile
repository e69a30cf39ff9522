# SPDX-License-Identifier: GPL-2.0
TEST_PROGS_EXTENDED := sampling.sh cpus.sh report.sh common.sh
TEST_GEN_FILES := nested calls
TEST_FILES := queries.sql

include ../../../selftests/sysprof/sysprof.mk

$(OUTPUT)/nested: CFLAGS += $(if $(filter mips%,$(ARCH)),,-fno-omit-frame-pointer)
