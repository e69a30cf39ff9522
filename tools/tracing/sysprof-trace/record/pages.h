/* SPDX-License-Identifier: GPL-2.0 */
/* The pages of one CPU's ring buffer, as they fill. */
#ifndef SYSPROF_TRACE_PAGES_H
#define SYSPROF_TRACE_PAGES_H

#include "record/journal.h"

#define NO_LIMIT	UINT64_MAX

/**
 * struct pages - a reader of them
 * @cpu: the CPU
 * @fd: its trace_pipe_raw, which does not block; or -1
 * @meta: the kernel's description of the mapped buffer; NULL if pages are copied
 * @size: the bytes mapped at @meta
 * @id: the mapped page that was read last
 * @copy: room for a page
 * @page: the page that was read last, mapped or copied
 * @done: how far into its entries they have been handed on
 * @len: how far they reach
 * @kbuffer: for walking them
 * @journal: the announcements that were read while there was a limit
 */
struct pages {
	u32			cpu;
	int			fd;
	struct buffer_meta	*meta;
	size_t			size;
	u32			id;
	void			*copy;
	void			*page;
	u32			done;
	u32			len;
	struct kbuffer		*kbuffer;
	struct journal		journal;
};

/* @fd stays the caller's. */
void pages_open(struct pages *pages, u32 cpu, int fd, struct tep_handle *tep);
void pages_close(struct pages *pages);

/*
 * Hands @entries what is new in one page, and was written before the time @limit.
 * Returns 1, 0 if there is nothing more before then, or -1 with errno set.
 */
int pages_read(struct pages *pages, struct entries *entries, u64 limit);

#endif /* SYSPROF_TRACE_PAGES_H */
