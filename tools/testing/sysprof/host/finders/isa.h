/* SPDX-License-Identifier: GPL-2.0 */
/* What tables.c and code.c need to know of an architecture that has .eh_frame. */
#ifndef SYSPROF_TEST_ISA_H
#define SYSPROF_TEST_ISA_H

#include <linux/sysprof_window.h>

#include "memory.h"

/* In DWARF's numbers. @step is the least distance between two instructions. */
struct isa {
	unsigned int	sp, pc, fp[SYSPROF_NR_FP];
	unsigned int	step;
};

enum instruction { IS_NOTHING, IS_PADDING, IS_CALL, IS_OTHER };

struct isa isa_of(unsigned int word);
enum instruction isa_decode(struct sysprof_window *window, unsigned long pc, unsigned int *len);

/* Runs @measure on each file named, as a program that prints TAP. */
static inline int measure_each(int argc, char **argv, bool (*measure)(const char *path))
{
	bool ok = true;

	printf("1..%d\n", argc - 1);
	while (*++argv)
		ok &= measure(*argv);
	return !ok;
}

#endif /* SYSPROF_TEST_ISA_H */
