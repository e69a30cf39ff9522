/* SPDX-License-Identifier: GPL-2.0 */
/* Decodes sysprof_list entries, and gives each sample those that came just before it. */
#ifndef SYSPROF_TRACE_DECODE_LIST_H
#define SYSPROF_TRACE_DECODE_LIST_H

#include <event-parse.h>

#include "model/tick.h"

/* Where the fields are. Their sizes are fixed. */
struct list_format {
	unsigned int	pid, tag, first, nr, stop, data;
};

struct list_part {
	const u8	*frames;
	u32		tag;
	int		tid;
	u16		first;
	u8		nr;
	u8		stop;
};

/* All zero is empty. */
struct lists {
	struct pending_list	**cpus;
	size_t			nr_cpus;
};

/* @event may be NULL. Only little-endian machines have lists. */
bool list_format_init(struct list_format *format, struct tep_event *event);

/* False if the entry is damaged. */
bool list_decode(const struct list_format *format, const u8 *entry, size_t size,
		 struct list_part *part);
struct listed_frame list_frame(const struct list_part *part, unsigned int index);

void lists_add(struct lists *lists, u32 cpu, const struct list_part *part);

/* For a tick with %TICK_LISTED. What it is given lasts until the next lists_add(). */
void lists_attach(struct lists *lists, struct tick *tick);
void lists_free(struct lists *lists);

#endif /* SYSPROF_TRACE_DECODE_LIST_H */
