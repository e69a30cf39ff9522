# SPDX-License-Identifier: GPL-2.0
TEST_PROGS := postgresql.sh

include ../../../selftests/sysprof/sysprof.mk
