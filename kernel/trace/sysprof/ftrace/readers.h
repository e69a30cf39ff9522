/* SPDX-License-Identifier: GPL-2.0 */
/* The pace of those who read the pipes. */
#ifndef _SYSPROF_READERS_H
#define _SYSPROF_READERS_H

struct file;
struct trace_iterator;

int sysprof_wait_for_batch(struct trace_iterator *iter, struct file *file);

#endif /* _SYSPROF_READERS_H */
