/* SPDX-License-Identifier: GPL-2.0 */
/* The pages of one CPU's ring buffer, as they fill. */
#ifndef SYSPROF_TRACE_PAGES_H
#define SYSPROF_TRACE_PAGES_H

#include <event-parse.h>

#include "util/util.h"

#define NO_LIMIT	UINT64_MAX
/* kbuffer may read this far past a page's last entry. */
#define PAGE_SLACK	16

/* Takes one entry of this machine's ring buffer. */
typedef void (*entry_fn)(void *data, u32 cpu, u64 time, const u8 *entry, size_t size);

/* Consecutive entries of a page. The first one's time counts from @time. */
struct page_part {
	u32		cpu;
	u32		len;
	u64		time;
	const u8	*bytes;
};

/**
 * struct pages - a reader of one CPU's pages
 * @cpu: the CPU
 * @fd: its trace_pipe_raw, which does not block; or -1
 * @page_size: the bytes in a page, its header included
 * @meta: the kernel's description of the mapped buffer; NULL if pages are copied
 * @size: the bytes mapped at @meta
 * @id: the mapped page that was read last
 * @copy: room for a page
 * @page: the page that was read last, mapped or copied
 * @len: the bytes of entries in it
 * @done: where the last entry that was handed on ends
 * @scanned: equals @len once every entry has been handed on
 * @kbuffer: for walking the entries
 */
struct pages {
	u32			cpu;
	int			fd;
	size_t			page_size;
	struct buffer_meta	*meta;
	size_t			size;
	u32			id;
	void			*copy;
	void			*page;
	u32			len;
	u32			done;
	u32			scanned;
	struct kbuffer		*kbuffer;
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
