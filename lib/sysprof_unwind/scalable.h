/* SPDX-License-Identifier: GPL-2.0 */
/* DWARF expressions for frames whose size depends on the length of the CPU's vectors. */
#ifndef _SYSPROF_SCALABLE_H
#define _SYSPROF_SCALABLE_H

#include "cursor.h"

#define SYSPROF_TERM_NONE	-1
#define SYSPROF_TERM_CFA	-2

/* A register, by its DWARF number, + @off + @scale * the granules in a vector. */
struct sysprof_term {
	s64	off;
	s64	scale;
	int	reg;
};

bool sysprof_read_scalable(struct sysprof_cursor *c, unsigned long end, unsigned int granules,
			   bool from_cfa, struct sysprof_term *result);

#endif /* _SYSPROF_SCALABLE_H */
