# SPDX-License-Identifier: GPL-2.0
TEST_PROGS := sphinx.sh
TEST_FILES := compare.py ../../../../../Documentation/trace/sysprof-internals.rst

include ../../../selftests/sysprof/sysprof.mk
