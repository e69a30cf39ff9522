/* SPDX-License-Identifier: GPL-2.0 */
/*
 * sysprof.ko cannot see where the kernel and its modules lie, or their build IDs.
 * Its raw pages therefore come with copies of files from /proc and /sys.
 */
#ifndef SYSPROF_TRACE_DECODE_PROC_KERNEL_H
#define SYSPROF_TRACE_DECODE_PROC_KERNEL_H

#include "model/trace.h"

/* Is this member of a tar stream one of them? */
bool is_proc_kernel_file(const char *name);

/* A null byte follows the @size bytes at @data. Other names, and damaged parts, are ignored. */
void proc_kernel_take(struct trace *trace, const char *name, const char *data, size_t size);

#endif /* SYSPROF_TRACE_DECODE_PROC_KERNEL_H */
