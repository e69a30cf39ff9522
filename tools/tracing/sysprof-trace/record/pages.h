/* SPDX-License-Identifier: GPL-2.0 */
/* The pages of one CPU's ring buffer, as they fill. */
#ifndef SYSPROF_TRACE_PAGES_H
#define SYSPROF_TRACE_PAGES_H

#include "read/entries.h"

/**
 * struct pages - a reader of them
 * @cpu: the CPU
 * @fd: its trace_pipe_raw, which does not block; or -1
 * @meta: the kernel's description of the mapped buffer; NULL if pages are copied
 * @size: the bytes mapped at @meta
 * @id: the mapped page that was read last
 * @done: how far into its entries
 * @copy: room for a page
 */
struct pages {
	u32			cpu;
	int			fd;
	struct buffer_meta	*meta;
	size_t			size;
	u32			id;
	u32			done;
	void			*copy;
};

/* @fd stays the caller's. */
void pages_open(struct pages *pages, u32 cpu, int fd);
void pages_close(struct pages *pages);

/* Hands @entries what is new in one page. Returns 1, 0 if nothing is, or -1 with errno set. */
int pages_read(struct pages *pages, struct entries *entries);

#endif /* SYSPROF_TRACE_PAGES_H */
