# SPDX-License-Identifier: GPL-2.0
# These need sysprof.ko, which is not built in a kernel tree.
TEST_GEN_PROGS_EXTENDED := events collapse
TEST_PROGS_EXTENDED := shell.sh symbols.sh

include ../sysprof.mk

$(TEST_GEN_PROGS_EXTENDED): $(SELFTEST_LIB)
