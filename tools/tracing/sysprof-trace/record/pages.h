/* SPDX-License-Identifier: GPL-2.0 */
/* The pages of one CPU's ring buffer, as they fill. */
#ifndef SYSPROF_TRACE_PAGES_H
#define SYSPROF_TRACE_PAGES_H

#include <event-parse.h>

#include "record/page-part.h"

/**
 * struct pages - a reader of one CPU's pages
 * @fd: its trace_pipe_raw, which does not block; or -1
 * @word: the bytes in a long of the kernel's
 * @page_size: the bytes in a page, its header included
 * @meta: the kernel's description of the mapped buffer; NULL if pages are copied
 * @size: the bytes mapped at @meta
 * @id: the mapped page that was read last
 * @copy: room for a page
 * @len: the bytes of entries in the page that was read last
 * @rest: those that have not been handed on
 */
struct pages {
	int			fd;
	unsigned int		word;
	size_t			page_size;
	struct buffer_meta	*meta;
	size_t			size;
	u32			id;
	void			*copy;
	u32			len;
	struct page_part	rest;
};

/* @fd stays the caller's. */
void pages_open(struct pages *pages, u32 cpu, int fd, struct tep_handle *tep);
void pages_close(struct pages *pages);

/**
 * pages_read - take the new entries of one page
 * @pages: the reader
 * @limit: entries from this time on are left for a later call
 * @fn: is called for each entry
 * @data: passed to @fn
 * @part: is set to the same entries, which stay in place until the next call
 *
 * Return: 1 if there may be more, 0 if there is nothing more before @limit, or -1 with errno set.
 */
int pages_read(struct pages *pages, u64 limit, entry_fn fn, void *data, struct page_part *part);

#endif /* SYSPROF_TRACE_PAGES_H */
