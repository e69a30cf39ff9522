// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>

#include "decode/list.h"
#include "decode/packed.h"

#define FRAME_SIZE	24

/* @stop is %STOP_NONE until the last part has come. */
struct pending_list {
	int			tid;
	u16			nr;
	u8			stop;
	struct listed_frame	frames[MAX_TICK_DEPTH];
};

bool list_format_init(struct list_format *format, struct tep_event *event)
{
	return event && !tep_is_file_bigendian(event->tep) &&
	       place_field(event, "data", 0, 0, &format->data) &&
	       place_field(event, "common_pid", 4, format->data, &format->pid) &&
	       place_field(event, "tag", 4, format->data, &format->tag) &&
	       place_field(event, "first", 2, format->data, &format->first) &&
	       place_field(event, "nr", 1, format->data, &format->nr) &&
	       place_field(event, "stop", 1, format->data, &format->stop);
}

bool list_decode(const struct list_format *format, const u8 *entry, size_t size,
		 struct list_part *part)
{
	if (size < format->data)
		return false;
	*part = (struct list_part){
		.frames	= entry + format->data,
		.tag	= get_number(entry + format->tag, 4, false),
		.tid	= get_number(entry + format->pid, 4, false),
		.first	= get_number(entry + format->first, 2, false),
		.nr	= entry[format->nr],
		.stop	= MIN(entry[format->stop], STOP_UNKNOWN),
	};
	return size - format->data >= part->nr * (size_t)FRAME_SIZE &&
	       part->first + part->nr <= MAX_TICK_DEPTH;
}

struct listed_frame list_frame(const struct list_part *part, unsigned int index)
{
	const u8 *bytes = part->frames + index * FRAME_SIZE;

	return (struct listed_frame){
		.code		= get_number(bytes, 8, false),
		.digest		= get_number(bytes + 8, 8, false),
		.position	= get_number(bytes + 16, 4, false),
		.marked		= get_number(bytes + 20, 4, false) & 1,
	};
}

void lists_add(struct lists *lists, u32 cpu, const struct list_part *part)
{
	struct pending_list *list;

	lists->cpus = xgrow(lists->cpus, &lists->nr_cpus, cpu + 1, sizeof(*lists->cpus));
	lists->cpus[cpu] = lists->cpus[cpu] ?: xcalloc(1, sizeof(*list));
	list = lists->cpus[cpu];
	if (part->first && (list->stop || list->nr != part->first || list->tid != part->tid)) {
		list->nr = 0;
		list->stop = STOP_NONE;
		return;
	}
	for (unsigned int i = 0; i < part->nr; i++)
		list->frames[part->first + i] = list_frame(part, i);
	list->tid = part->tid;
	list->nr = part->first + part->nr;
	list->stop = part->stop;
}

void lists_attach(struct lists *lists, struct tick *tick)
{
	struct pending_list *list = tick->cpu < lists->nr_cpus ? lists->cpus[tick->cpu] : NULL;

	if (!list || !list->stop || list->tid != tick->tid)
		return;
	tick->list = list->frames;
	tick->nr_listed = list->nr;
	tick->list_stop = list->stop;
	list->nr = 0;
	list->stop = STOP_NONE;
}

void lists_free(struct lists *lists)
{
	for (size_t cpu = 0; cpu < lists->nr_cpus; cpu++)
		free(lists->cpus[cpu]);
	free(lists->cpus);
}
