// SPDX-License-Identifier: GPL-2.0
/*
 * libtraceevent's kbuffer cannot go on in a page that has grown, and takes several
 * times as long for an entry. This runs at the expense of the profiled work.
 */
#include "record/page-part.h"

/* As in the kernel's include/linux/ring_buffer.h. */
struct ring_buffer_event {
	u32	type_len:5, time_delta:27;
	u32	array[];
};

enum { TYPE_LONG_DATA, TYPE_PADDING = 29, TYPE_TIME_EXTEND, TYPE_TIME_STAMP };

#define DELTA_BITS	27
#define WORD		sizeof(u32)
/* The bits above it tell of lost events. */
#define LENGTH_MASK	((1 << 30) - 1)

struct page_part page_part_of(u32 cpu, const u8 *page, unsigned int word)
{
	const u8 *at = page + sizeof(u64);
	u32 len = word == sizeof(u64) ? *(const u64 *)at : *(const u32 *)at;

	return (struct page_part){
		.cpu	= cpu,
		.len	= len & LENGTH_MASK,
		.time	= *(const u64 *)page,
		.bytes	= page + PAGE_HEADER_SIZE(word),
	};
}

void page_part_header(const struct page_part *part, u8 *header, unsigned int word)
{
	u64 long_len = part->len;

	memcpy(header, &part->time, sizeof(u64));
	memcpy(header + sizeof(u64), word == sizeof(u64) ? (const void *)&long_len : &part->len,
	       word);
}

/* The bytes that an event takes, its header included. It has @room for two words at least. */
static u64 event_size(const struct ring_buffer_event *event, u32 room)
{
	switch (event->type_len) {
	case TYPE_PADDING:
		return event->time_delta ? WORD + (u64)event->array[0] : room;
	case TYPE_LONG_DATA:
		return WORD + (u64)event->array[0];
	case TYPE_TIME_EXTEND:
	case TYPE_TIME_STAMP:
		return 2 * WORD;
	default:
		return WORD + event->type_len * WORD;
	}
}

static u64 event_time(const struct ring_buffer_event *event, u64 before)
{
	u64 long_time = (u64)event->array[0] << DELTA_BITS | event->time_delta;

	switch (event->type_len) {
	case TYPE_PADDING:
		return before;
	case TYPE_TIME_EXTEND:
		return before + long_time;
	case TYPE_TIME_STAMP:
		return long_time;
	default:
		return before + event->time_delta;
	}
}

bool page_part_take(struct page_part *part, u64 limit, entry_fn fn, void *data)
{
	while (part->len >= 2 * WORD) {
		const struct ring_buffer_event *event = (const void *)part->bytes;
		u64 size = event_size(event, part->len), time = event_time(event, part->time);
		u32 header = event->type_len == TYPE_LONG_DATA ? 2 * WORD : WORD;

		if (size > part->len || size <= header || size % WORD)
			return false;
		if (time >= limit)
			return true;
		if (event->type_len < TYPE_PADDING)
			fn(data, part->cpu, time, part->bytes + header, size - header);
		part->bytes += size;
		part->len -= size;
		part->time = time;
	}
	/* What is left can only be padding. */
	part->bytes += part->len;
	part->len = 0;
	return true;
}
