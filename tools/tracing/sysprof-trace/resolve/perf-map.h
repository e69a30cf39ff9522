/* SPDX-License-Identifier: GPL-2.0 */
/* The text of /tmp/perf-PID.map, in which a JIT lists its functions. */
#ifndef SYSPROF_TRACE_PERF_MAP_H
#define SYSPROF_TRACE_PERF_MAP_H

#include <stdio.h>

#include "util/util.h"

/* A longer line is cut. */
#define MAX_PERF_MAP_LINE	8192

/* @name points into @text, and is NULL for a line that lists no function. */
struct perf_map_line {
	u64		start;
	u64		size;
	const char	*name;
	size_t		length;		/* in the file */
	bool		finished;	/* it ends in a newline */
	char		text[MAX_PERF_MAP_LINE];
};

/* Returns false at the end of the file, and at bytes that are not text. */
bool perf_map_next(FILE *file, struct perf_map_line *line);

#endif /* SYSPROF_TRACE_PERF_MAP_H */
