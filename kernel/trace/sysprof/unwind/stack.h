/* SPDX-License-Identifier: GPL-2.0 */
/* The result of a walk. */
#ifndef _SYSPROF_STACK_H
#define _SYSPROF_STACK_H

#include "../mm/space.h"
#include "list.h"

#define SYSPROF_MAX_DEPTH	512

/**
 * struct sysprof_stack - the frames of one privilege level
 * @frames: the addresses, innermost first
 * @nr: how many
 * @stop: why there are no more; %SYSPROF_OK if the sample has no such stack
 */
struct sysprof_stack {
	unsigned long		*frames;
	unsigned int		nr;
	enum sysprof_stop	stop;
};

/**
 * struct sysprof_user_stack - user frames, and what explains them
 * @stack: the frames
 * @places: where each caller's frame is on the stack; NULL if not wanted
 * @limit: all frames lie below this
 * @layout: the mappings that they lie in, or NULL; valid under RCU
 * @list: the program's own frames
 * @touched: which slots of @layout they lie in; words past its slots mean nothing
 */
struct sysprof_user_stack {
	struct sysprof_stack		stack;
	unsigned long			*places;
	unsigned long			limit;
	const struct sysprof_layout	*layout;
	struct sysprof_list		list;
	DECLARE_BITMAP(touched, SYSPROF_MAX_MAPPINGS);
};

#endif /* _SYSPROF_STACK_H */
