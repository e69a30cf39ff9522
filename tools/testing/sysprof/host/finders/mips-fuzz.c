// SPDX-License-Identifier: GPL-2.0
/* Any ABI, byte order and instruction set. */
#include "fuzz.h"

const char * const fuzz_seed_file = "/usr/mipsel-linux-gnu/lib/libanl.so.1";

void fuzz_prepare(struct memory *memory, u8 choice)
{
	memory->code.abi = (choice & 63 & ~SYSPROF_ABI_MASK) | (choice & SYSPROF_ABI_MASK) % 3;
	memory->code.word = (memory->code.abi & SYSPROF_ABI_MASK) == SYSPROF_ABI_N64 ? 8 : 4;
	memory->code.image = choice & 64 ? 0 : memory->base;
	sysprof_open_tables(&memory->tables, &memory->code);
}
