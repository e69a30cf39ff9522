// SPDX-License-Identifier: GPL-2.0
/* Reads a ring buffer in place where it can be mapped, and by copying elsewhere. */
#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "record/pages.h"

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
#if defined(__x86_64__) || defined(__i386__) || defined(__aarch64__)
#define MAY_MAP		true
#else
#define MAY_MAP		false
#endif

void pages_open(struct pages *pages, u32 cpu, int fd, struct tep_handle *tep)
{
	struct buffer_meta *meta = MAP_FAILED;

	*pages = (struct pages){ .fd = fd, .rest.cpu = cpu };
	pages->word = tep_get_header_page_size(tep);
	pages->page_size = tep_get_sub_buffer_size(tep);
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
}

void pages_close(struct pages *pages)
{
	if (pages->meta)
		munmap(pages->meta, pages->size);
	free(pages->copy);
}

static int next_in_place(struct pages *pages)
{
	const struct buffer_meta *meta = pages->meta;

	if (ioctl(pages->fd, GET_READER))
		return -1;
	/* Otherwise, the tracer may have gone on writing in the page that we had. */
	if (meta->reader_id != pages->id || !pages->len) {
		size_t offset = meta->meta_page_size + (size_t)meta->subbuf_size * meta->reader_id;

		pages->rest = page_part_of(pages->rest.cpu, (const u8 *)meta + offset, pages->word);
		pages->id = meta->reader_id;
		pages->len = 0;
	}
	pages->rest.len = meta->reader_read - pages->len;
	pages->len = meta->reader_read;
	return 0;
}

static int next_copy(struct pages *pages)
{
	ssize_t got;

	pages->copy = pages->copy ?: xmalloc(pages->page_size);
	got = read(pages->fd, pages->copy, pages->page_size);
	if (got <= 0)
		return !got || errno == EAGAIN || errno == EINTR ? 0 : -1;
	pages->rest = page_part_of(pages->rest.cpu, pages->copy, pages->word);
	return 0;
}

int pages_read(struct pages *pages, u64 limit, entry_fn fn, void *data, struct page_part *part)
{
	struct page_part *rest = &pages->rest;

	part->len = 0;
	if (pages->fd < 0)
		return 0;
	if (!rest->len && (pages->meta ? next_in_place(pages) : next_copy(pages)))
		return -1;
	if (!rest->len)
		return 0;
	*part = *rest;
	if (!page_part_take(rest, limit, fn, data)) {
		part->len = 0;
		errno = EBADMSG;
		return -1;
	}
	part->len -= rest->len;
	return !rest->len;
}
