/* SPDX-License-Identifier: GPL-2.0 */
/* The start of each line of text: the task, the CPU, the flags and the time. */
#ifndef _SYSPROF_PREFIX_H
#define _SYSPROF_PREFIX_H

#include "../../trace.h"

/* As against the file "trace", which consumes nothing. */
static inline bool sysprof_reads_pipe(struct trace_iterator *iter)
{
	return !trace_buffer_iter(iter, iter->cpu);
}

void sysprof_prefixes_open(struct trace_iterator *iter);
void sysprof_prefixes_close(struct trace_iterator *iter);
void sysprof_print_prefix(struct trace_iterator *iter, bool continues);

#endif /* _SYSPROF_PREFIX_H */
