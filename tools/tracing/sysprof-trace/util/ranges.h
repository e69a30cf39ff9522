/* SPDX-License-Identifier: GPL-2.0 */
/* Lists of numbers, such as 0,2-3. All zero is an empty one. */
#ifndef SYSPROF_TRACE_RANGES_H
#define SYSPROF_TRACE_RANGES_H

#include "util/util.h"

struct ranges {
	struct range {
		u64	first;
		u64	last;
	}	*ranges;
	size_t	nr;
};

/* Adds an option's argument. Returns 1, or fails with a message that names @option. */
int add_ranges(struct ranges *list, const char *option, const char *arg, u64 max);

/* An empty list holds every number. */
bool in_ranges(const struct ranges *list, u64 value);

#endif /* SYSPROF_TRACE_RANGES_H */
