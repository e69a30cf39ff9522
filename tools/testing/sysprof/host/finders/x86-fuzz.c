// SPDX-License-Identifier: GPL-2.0
/* An ELF image or generated code, of either word size. */
#include "fuzz.h"

const char * const fuzz_seed_file = "/usr/lib/x86_64-linux-gnu/libanl.so.1";

void fuzz_prepare(struct memory *memory, u8 choice)
{
	memory->code.word = choice & 1 ? 4 : 8;
	memory->code.image = choice & 2 ? 0 : memory->base;
	sysprof_open_tables(&memory->tables, &memory->code);
}
