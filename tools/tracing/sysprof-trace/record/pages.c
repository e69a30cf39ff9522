// SPDX-License-Identifier: GPL-2.0
/* Reads a ring buffer in place where it can be mapped, and by copying elsewhere. */
#include <errno.h>
#include <kbuffer.h>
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
#if defined(__x86_64__) || defined(__i386__)
#define MAY_MAP		true
#else
#define MAY_MAP		false
#endif

void pages_open(struct pages *pages, u32 cpu, int fd, struct tep_handle *tep)
{
	struct buffer_meta *meta = MAP_FAILED;

	*pages = (struct pages){ .cpu = cpu, .fd = fd, .kbuffer = tep_kbuffer(tep) };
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
	kbuffer_free(pages->kbuffer);
}

static void begin_page(struct pages *pages)
{
	pages->scanned = 0;
	pages->done = 0;
}

static int next_in_place(struct pages *pages)
{
	const struct buffer_meta *meta = pages->meta;

	if (ioctl(pages->fd, GET_READER))
		return -1;
	/* The tracer may have gone on writing in the page that we had. */
	if (meta->reader_id != pages->id)
		begin_page(pages);
	pages->id = meta->reader_id;
	pages->len = meta->reader_read;
	pages->page = (u8 *)meta + meta->meta_page_size + (size_t)meta->subbuf_size * pages->id;
	return 0;
}

static int next_copy(struct pages *pages)
{
	ssize_t got;

	pages->copy = pages->copy ?: xcalloc(1, pages->page_size + PAGE_SLACK);
	got = read(pages->fd, pages->copy, pages->page_size);
	if (got <= 0)
		return !got || errno == EAGAIN || errno == EINTR ? 0 : -1;
	kbuffer_load_subbuffer(pages->kbuffer, pages->copy);
	pages->page = pages->copy;
	begin_page(pages);
	pages->len = kbuffer_subbuffer_size(pages->kbuffer);
	return 0;
}

/* An entry's time counts from the one before it, so the walk always begins at the first. */
static void scan_page(struct pages *pages, u64 limit, entry_fn fn, void *data,
		      struct page_part *part)
{
	struct kbuffer *kbuffer = pages->kbuffer;
	const u8 *entry, *first, *from, *done, *end;
	unsigned long long time;

	kbuffer_load_subbuffer(kbuffer, pages->page);
	first = pages->page + kbuffer_start_of_data(kbuffer);
	from = first + pages->done;
	done = from;
	end = first + pages->len;
	part->time = kbuffer_subbuf_timestamp(kbuffer, pages->page);
	for (entry = kbuffer_read_event(kbuffer, &time); entry && entry < end;
	     entry = kbuffer_next_event(kbuffer, &time)) {
		int size;

		if (entry < from) {
			part->time = time;
			continue;
		}
		if (time >= limit)
			break;
		size = kbuffer_event_size(kbuffer);
		fn(data, pages->cpu, time, entry, size);
		done = entry + size;
	}
	if (!entry || entry >= end)
		pages->scanned = pages->len;
	pages->done = done - first;
	part->bytes = from;
	part->len = done - from;
}

int pages_read(struct pages *pages, u64 limit, entry_fn fn, void *data, struct page_part *part)
{
	*part = (struct page_part){ .cpu = pages->cpu };
	if (pages->fd < 0)
		return 0;
	if (pages->scanned == pages->len && (pages->meta ? next_in_place(pages) : next_copy(pages)))
		return -1;
	if (pages->scanned == pages->len)
		return 0;
	scan_page(pages, limit, fn, data, part);
	return pages->scanned == pages->len;
}
