/* SPDX-License-Identifier: GPL-2.0 */
/* Walks a stack of arbitrary bytes through code of arbitrary bytes, and aborts on any misstep. */
#ifndef SYSPROF_TEST_FUZZ_H
#define SYSPROF_TEST_FUZZ_H

#include "memory.h"

#define FUZZ_BASE	0x10000UL

/* Each architecture's: sets @memory up from an input, of which @choice is the first byte. */
void fuzz_prepare(struct memory *memory, u8 choice);

/* For seeding: a real file of the architecture. */
extern const char * const fuzz_seed_file;

int LLVMFuzzerTestOneInput(const u8 *data, size_t size);

/* How many walks there have been, and how many of them found a caller. */
extern long fuzz_walks, fuzz_steps;

/* How many steps have followed a rule for one of Go's switches of stack. */
extern long fuzz_go_steps;

/* Where in the input the last reads of code and tables were, as a ring. */
#define FUZZ_READS	64
extern struct fuzz_read {
	size_t offset, len;
} fuzz_reads[FUZZ_READS];

#endif /* SYSPROF_TEST_FUZZ_H */
