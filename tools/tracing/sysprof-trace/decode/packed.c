// SPDX-License-Identifier: GPL-2.0
/* Decodes the packed entries, for the tool and for its libtraceevent plugin. */
#include "decode/packed.h"

#define TIME_SIZE	8
#define GUEST_SIZE	16

bool place_field(struct tep_event *event, const char *name, int size, unsigned int end,
		 unsigned int *offset)
{
	const struct tep_format_field *field = tep_find_any_field(event, name);

	if (!field || field->size != size || field->offset < 0 ||
	    (size && (u64)field->offset + size > end))
		return false;
	*offset = field->offset;
	return true;
}

bool packed_format_init(struct packed_format *format, struct tep_event *event)
{
	format->big_endian = tep_is_file_bigendian(event->tep);
	format->weight = 0;
	return place_field(event, "data", 0, 0, &format->data) &&
	       (!tep_find_field(event, "weight") ||
		place_field(event, "weight", 4, format->data, &format->weight)) &&
	       place_field(event, "common_pid", 4, format->data, &format->pid) &&
	       place_field(event, "space", 4, format->data, &format->space) &&
	       place_field(event, "nr_kernel", 2, format->data, &format->nr_kernel) &&
	       place_field(event, "nr_user", 2, format->data, &format->nr_user) &&
	       place_field(event, "kernel_stop", 1, format->data, &format->kernel_stop) &&
	       place_field(event, "user_stop", 1, format->data, &format->user_stop) &&
	       place_field(event, "flags", 1, format->data, &format->flags) &&
	       place_field(event, "widths", 1, format->data, &format->widths);
}

/* Eight bytes are read for each frame, ending with its last: the entry's head is longer. */
static inline u64 get_frame(const u8 *from, unsigned int width, bool big_endian)
{
	unsigned int spare = 64 - 8 * width;
	u64 value;

	memcpy(&value, from + width - sizeof(value), sizeof(value));
	return big_endian ? be64toh(value) << spare >> spare : le64toh(value) >> spare;
}

static inline void get_frames(u64 *restrict to, const u8 *from, unsigned int nr,
			      unsigned int width, bool big_endian)
{
	const u64 *end = to + nr, *eights = end - nr % 8;

	/* User frames of x86-64, which the compiler can take two at a time. */
	for (; width == 6 && !big_endian && to < eights; to += 8, from += 8 * 6) {
#pragma GCC unroll 8
		for (int i = 0; i < 8; i++)
			to[i] = get_frame(from + i * 6, 6, false);
	}
	for (; to < end; from += width)
		*to++ = get_frame(from, width, big_endian);
}

bool packed_decode(const struct packed_format *format, const u8 *entry, size_t size,
		   struct tick *tick)
{
	const u8 *data = entry + format->data;
	bool big = format->big_endian;
	unsigned int kernel, user;

	if (size < format->data || format->data < sizeof(u64))
		return false;
	kernel = entry[format->widths] >> 4;
	user = entry[format->widths] & 15;
	tick->tid = get_number(entry + format->pid, 4, big);
	tick->space = get_number(entry + format->space, 4, big);
	tick->weight = format->weight ? get_number(entry + format->weight, 4, big) : 1;
	tick->nr_kernel = get_number(entry + format->nr_kernel, 2, big);
	tick->nr_user = get_number(entry + format->nr_user, 2, big);
	tick->kernel_stop = MIN(entry[format->kernel_stop], STOP_UNKNOWN);
	tick->user_stop = MIN(entry[format->user_stop], STOP_UNKNOWN);
	tick->flags = entry[format->flags];
	tick->comm = NULL;
	tick->named = NULL;
	tick->list = NULL;
	tick->bare = false;
	if (!is_weight(tick->weight))
		return false;
	if (kernel - 4 > 4 || user - 4 > 4 || tick->nr_kernel + tick->nr_user > MAX_TICK_DEPTH ||
	    size - format->data < (tick->flags & TICK_DEFERRED ? TIME_SIZE : 0) +
				  (tick->flags & TICK_GUEST ? GUEST_SIZE : 0) +
				  tick->nr_kernel * kernel + tick->nr_user * user)
		return false;

	if (tick->flags & TICK_DEFERRED) {
		tick->time = get_number(data, TIME_SIZE, big);
		data += TIME_SIZE;
	}
	if (tick->flags & TICK_GUEST) {
		tick->vm = get_number(data, 4, big);
		tick->vcpu = get_number(data + 4, 4, big);
		tick->root = get_number(data + 8, 8, big);
		data += GUEST_SIZE;
	}
	get_frames(tick->frames, data, tick->nr_kernel, kernel, big);
	for (unsigned int i = 0; i < tick->nr_kernel; i++)
		tick->frames[i] = (s64)(tick->frames[i] << (64 - 8 * kernel)) >> (64 - 8 * kernel);
	get_frames(tick->frames + tick->nr_kernel, data + tick->nr_kernel * kernel, tick->nr_user,
		   user, big);
	return true;
}
