/* SPDX-License-Identifier: GPL-2.0 */
/* What ftrace prints before an entry, under its various column options. */
#ifndef SYSPROF_TRACE_PREFIX_H
#define SYSPROF_TRACE_PREFIX_H

#include "util/util.h"

/*
 * @comm is not terminated, and is NULL under the raw option. @time is @relative
 * if it counts from the start of the buffer.
 */
struct prefix {
	const char	*comm;
	size_t		comm_len;
	u64		time;
	u32		cpu;
	int		pid;
	bool		relative;
};

/*
 * Returns where the text of an entry of the tracer begins, at or after @from; or NULL.
 * The prefix is read backward from there, so noise at the start of @line does no harm.
 */
const char *prefix_find(struct prefix *prefix, const char *line, const char *from);

/* Seconds with a fraction as nanoseconds, or a bare count as it is. */
bool take_time(const char **at, u64 *time);

#endif /* SYSPROF_TRACE_PREFIX_H */
