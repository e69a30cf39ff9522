// SPDX-License-Identifier: GPL-2.0
/* Reads a ring buffer in place where it can be mapped, and by copying elsewhere. */
#include <errno.h>
#include <kbuffer.h>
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

void pages_open(struct pages *pages, u32 cpu, int fd, struct tep_handle *tep)
{
	struct buffer_meta *meta = MAP_FAILED;

	*pages = (struct pages){ .cpu = cpu, .fd = fd, .kbuffer = tep_kbuffer(tep) };
	journal_init(&pages->journal, tep);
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
	pages->len = pages->done;
}

void pages_close(struct pages *pages)
{
	if (pages->meta)
		munmap(pages->meta, pages->size);
	free(pages->copy);
	kbuffer_free(pages->kbuffer);
	journal_free(&pages->journal);
}

static int next_in_place(struct pages *pages)
{
	const struct buffer_meta *meta = pages->meta;

	if (ioctl(pages->fd, GET_READER))
		return -1;
	/* The tracer may have gone on writing in the page that we had. */
	if (meta->reader_id != pages->id)
		pages->done = 0;
	pages->id = meta->reader_id;
	pages->len = meta->reader_read;
	pages->page = (u8 *)meta + meta->meta_page_size + (size_t)meta->subbuf_size * pages->id;
	return 0;
}

static int next_copy(struct pages *pages, size_t size)
{
	ssize_t got;

	pages->copy = pages->copy ?: xcalloc(1, size + PAGE_SLACK);
	got = read(pages->fd, pages->copy, size);
	if (got <= 0)
		return !got || errno == EAGAIN || errno == EINTR ? 0 : -1;
	kbuffer_load_subbuffer(pages->kbuffer, pages->copy);
	pages->page = pages->copy;
	pages->done = 0;
	pages->len = kbuffer_subbuffer_size(pages->kbuffer);
	return 0;
}

/* Returns where the page's new entries from before @limit end, and adds them to the journal. */
static u32 scan_to_limit(struct pages *pages, u64 limit)
{
	struct kbuffer *kbuffer = pages->kbuffer;
	const u8 *data, *first;
	unsigned long long time;
	u32 end = pages->done;

	kbuffer_load_subbuffer(kbuffer, pages->page);
	first = pages->page + kbuffer_start_of_data(kbuffer);
	for (data = kbuffer_read_event(kbuffer, &time); data && data < first + pages->len;
	     data = kbuffer_next_event(kbuffer, &time)) {
		if (data < first + end)
			continue;
		if (time >= limit)
			return end;
		journal_add(&pages->journal, time, data, kbuffer_event_size(kbuffer));
		end = data + kbuffer_event_size(kbuffer) - first;
	}
	return pages->len;
}

int pages_read(struct pages *pages, struct entries *entries, u64 limit)
{
	u32 from;

	if (pages->fd < 0)
		return 0;
	if (pages->done == pages->len &&
	    (pages->meta ? next_in_place(pages) : next_copy(pages, entries_page_size(entries))))
		return -1;
	if (pages->done == pages->len)
		return 0;
	from = pages->done;
	pages->done = limit == NO_LIMIT ? pages->len : scan_to_limit(pages, limit);
	if (pages->done > from)
		entries_take_part(entries, pages->cpu, pages->page, from, pages->done);
	return pages->done == pages->len;
}
