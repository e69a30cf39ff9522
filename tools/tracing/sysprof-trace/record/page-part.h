/* SPDX-License-Identifier: GPL-2.0 */
/* Consecutive entries of a page of this machine's ring buffer. */
#ifndef SYSPROF_TRACE_PAGE_PART_H
#define SYSPROF_TRACE_PAGE_PART_H

#include "util/util.h"

#define NO_LIMIT	UINT64_MAX

/* Takes one entry, which has four bytes at least. */
typedef void (*entry_fn)(void *data, u32 cpu, u64 time, const u8 *entry, size_t size);

/* The first entry's time counts from @time. @bytes is aligned to four. */
struct page_part {
	u32		cpu;
	u32		len;
	u64		time;
	const u8	*bytes;
};

/* A page begins with its time and its length, which has the kernel's @word bytes. */
#define PAGE_HEADER_SIZE(word)	(sizeof(u64) + (word))

/* All the entries of a page, going by its header. */
struct page_part page_part_of(u32 cpu, const u8 *page, unsigned int word);

/* Fills in the header of a page that has just the entries of @part. */
void page_part_header(const struct page_part *part, u8 *header, unsigned int word);

/* Calls @fn for the entries before the time @limit, and takes them off. False if one is damaged. */
bool page_part_take(struct page_part *part, u64 limit, entry_fn fn, void *data);

#endif /* SYSPROF_TRACE_PAGE_PART_H */
