# SPDX-License-Identifier: GPL-2.0
PROGRAMS := ../../../selftests/sysprof/programs

TEST_PROGS_EXTENDED := sampling.sh rows.sh jobs.sh profilers.sh cpus.sh report.sh
TEST_GEN_FILES := nested calls stopwatch ping-pong
TEST_FILES := work.pl $(PROGRAMS)/work.py $(PROGRAMS)/work.sql

include ../../../selftests/sysprof/sysprof.mk

$(OUTPUT)/nested: CFLAGS += $(if $(filter mips%,$(ARCH)),,-fno-omit-frame-pointer)
