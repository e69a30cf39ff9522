// SPDX-License-Identifier: GPL-2.0
/* An ELF image or generated code. */
#include "fuzz.h"

const char * const fuzz_seed_file = "/usr/aarch64-linux-gnu/lib/libBrokenLocale.so.1";

void fuzz_prepare(struct memory *memory, u8 choice)
{
	memory->code.word = 8;
	memory->code.image = choice & 2 ? 0 : memory->base;
	sysprof_open_tables(&memory->tables, &memory->code);
}
