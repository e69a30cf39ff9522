// SPDX-License-Identifier: GPL-2.0
/* Reads a ring buffer in place where it can be mapped, and by copying elsewhere. */
#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "record/pages.h"

#define PAGE_SLACK	16

/* The beginning of the kernel's struct trace_buffer_meta, which Debian 12's headers lack. */
struct buffer_meta {
	u32	meta_page_size;
	u32	meta_struct_len;
	u32	subbuf_size;
	u32	nr_subbufs;
	u64	lost_events;
	u32	reader_id;
	u32	reader_read;
};

/* Consumes the rest of the reader's page, or else the next one, and says so in the above. */
#define GET_READER	_IO('R', 0x20)

/* The kernel flushes only its own view of a page, which is not enough where caches alias. */
#if defined(__x86_64__) || defined(__i386__)
#define MAY_MAP		true
#else
#define MAY_MAP		false
#endif

void pages_open(struct pages *pages, u32 cpu, int fd)
{
	struct buffer_meta *meta = MAP_FAILED;

	*pages = (struct pages){ .cpu = cpu, .fd = fd };
	if (MAY_MAP && fd >= 0)
		meta = mmap(NULL, sizeof(*meta), PROT_READ, MAP_SHARED, fd, 0);
	if (meta == MAP_FAILED)
		return;
	pages->size = meta->meta_page_size + (size_t)meta->subbuf_size * meta->nr_subbufs;
	munmap(meta, sizeof(*meta));

	meta = mmap(NULL, pages->size, PROT_READ, MAP_SHARED, fd, 0);
	if (meta == MAP_FAILED)
		return;
	pages->meta = meta;
	pages->id = meta->reader_id;
	pages->done = meta->reader_read;
}

void pages_close(struct pages *pages)
{
	if (pages->meta)
		munmap(pages->meta, pages->size);
	free(pages->copy);
}

static int read_in_place(struct pages *pages, struct entries *entries)
{
	const struct buffer_meta *meta = pages->meta;
	u32 from;

	if (ioctl(pages->fd, GET_READER))
		return -1;
	/* The tracer may have gone on writing in the page that we had. */
	from = meta->reader_id == pages->id ? pages->done : 0;
	pages->id = meta->reader_id;
	pages->done = meta->reader_read;
	if (from == pages->done)
		return 0;
	entries_take_part(entries, pages->cpu,
			  (u8 *)meta + meta->meta_page_size + (size_t)meta->subbuf_size * pages->id,
			  from, pages->done);
	return 1;
}

static int read_copy(struct pages *pages, struct entries *entries)
{
	size_t size = entries_page_size(entries);
	ssize_t got;

	pages->copy = pages->copy ?: xcalloc(1, size + PAGE_SLACK);
	got = read(pages->fd, pages->copy, size);
	if (got < 0)
		return errno == EAGAIN || errno == EINTR ? 0 : -1;
	if (got)
		entries_take_page(entries, pages->cpu, pages->copy, got);
	return !!got;
}

int pages_read(struct pages *pages, struct entries *entries)
{
	if (pages->fd < 0)
		return 0;
	return pages->meta ? read_in_place(pages, entries) : read_copy(pages, entries);
}
