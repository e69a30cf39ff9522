/* SPDX-License-Identifier: GPL-2.0 */
/* Decodes a sysprof_sample or sysprof_context entry of any byte order. */
#ifndef SYSPROF_TRACE_PACKED_H
#define SYSPROF_TRACE_PACKED_H

#include <endian.h>
#include <event-parse.h>

#include "model/tick.h"

/* Where the fields are. Their sizes are fixed. */
struct packed_format {
	bool		big_endian;
	unsigned int	pid, space, nr_kernel, nr_user, kernel_stop, user_stop, flags, widths, data;
	unsigned int	weight;		/* 0 in format 1, which has none */
};

/* Finds a field, which must have that size and lie before @end; or the data, if @size is 0. */
bool place_field(struct tep_event *event, const char *name, int size, unsigned int end,
		 unsigned int *offset);

bool packed_format_init(struct packed_format *format, struct tep_event *event);

/* Sets all of @tick but its CPU, and its time only if it was deferred. False if damaged. */
bool packed_decode(const struct packed_format *format, const u8 *entry, size_t size,
		   struct tick *tick);

/* An unsigned integer of 1 to 8 bytes. */
static inline u64 get_number(const u8 *bytes, unsigned int size, bool big_endian)
{
	u64 value = 0;

	memcpy(&value, bytes, size);
	return big_endian ? be64toh(value) >> (64 - 8 * size) : le64toh(value);
}

#endif /* SYSPROF_TRACE_PACKED_H */
