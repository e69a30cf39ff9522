# SPDX-License-Identifier: GPL-2.0
TEST_PROGS_EXTENDED := crowds.sh every.sh later.sh module.sh
TEST_GEN_FILES := crowd chains chains-other many-names
TEST_FILES := ../../../../tracing/sysprof-trace/sysprof-save.sh

include ../sysprof.mk

$(OUTPUT)/crowd: LDLIBS += -pthread
$(OUTPUT)/chains: ../tool/chains.c
	$(CC) $(CFLAGS) -o $@ $<

$(OUTPUT)/chains-other: ../tool/chains.c
	$(CC) $(CFLAGS) -DOTHER -o $@ $<

# The same, with symbols enough to make the recorder's memory grow by several megabytes.
$(OUTPUT)/many-names: ../tool/chains.c
	seq -f '.type f%0100.0f, %%function' 30000 | sed 'p; s/.type \(.*\),.*/\1: nop/' | \
		$(CC) $(CFLAGS) -Wa,--noexecstack -o $@ $< -x assembler -
