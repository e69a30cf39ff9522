/* SPDX-License-Identifier: GPL-2.0 */
/* The entries that say where modules are. */
#ifndef _SYSPROF_MODULES_H
#define _SYSPROF_MODULES_H

#include "../output/writer.h"

/**
 * struct sysprof_seen_modules - those that a CPU has written since its last preamble
 * @ring: the latest
 * @nr: how many have gone into @ring
 */
struct sysprof_seen_modules {
	struct sysprof_seen_module {
		unsigned long	start;
		unsigned long	size;
	}		ring[SYSPROF_SEEN];
	unsigned int	nr;
};

void sysprof_write_modules(struct sysprof_writer *writer, struct sysprof_seen_modules *seen,
			   const struct sysprof_stack *stack);

#endif /* _SYSPROF_MODULES_H */
