/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A timeline adds up samples by thread, stack and slot of time. The slots widen
 * as samples come, so that its size does not follow the number of samples.
 */
#ifndef SYSPROF_TRACE_TIMELINE_H
#define SYSPROF_TRACE_TIMELINE_H

#include "profile/tree.h"

/**
 * struct cell - the samples of one thread that have the same stack and slot
 * @slot: their time on the trace's clock, divided by the width of a slot
 * @usec: the time that they stand for
 * @stack: the caller's number for their stack
 * @samples: how many they are, without the tracer's overhead
 */
struct cell {
	u64	slot;
	u64	usec;
	u32	stack;
	u32	samples;
};

/**
 * struct long_wait - a thread's time in one stack, which lasts for more than a slot
 * @start: in microseconds on the trace's clock
 * @usec: its length
 * @stack: as in a cell
 * @samples: how many it was made of
 */
struct long_wait {
	u64	start;
	u64	usec;
	u32	stack;
	u32	samples;
};

/* The cells and the long waits of one thread. */
struct track {
	const struct function	*thread;
	struct cell		*cells;
	size_t			nr_cells;
	size_t			room;
	struct long_wait	*waits;
	size_t			nr_waits;
	size_t			waits_room;
};

/**
 * struct timeline - all zero is an empty one
 * @tracks: in the order of their first samples
 * @nr_tracks: the length of @tracks
 * @nr_cells: the sum over all tracks, with their long waits
 * @first: the earliest slot
 * @last: the latest
 * @shift: a slot is 2 to the power of this many milliseconds wide
 */
struct timeline {
	struct track	**tracks;
	size_t		nr_tracks;
	size_t		nr_cells;
	u64		first;
	u64		last;
	unsigned int	shift;

	/* private: */
	struct map	by_thread;
	size_t		tracks_room;
	size_t		merge_at;
};

void timeline_add(struct timeline *timeline, const struct function *thread, u32 stack,
		  const struct sample *sample);

/* Puts each track's cells in the order of time, with no two alike. */
void timeline_merge(struct timeline *timeline);
void timeline_free(struct timeline *timeline);

/* In microseconds. */
static inline u64 timeline_slot_width(const struct timeline *timeline)
{
	return NSEC_PER_MSEC / NSEC_PER_USEC << timeline->shift;
}

static inline u64 timeline_slots(const struct timeline *timeline)
{
	return timeline->last - timeline->first + 1;
}

#endif /* SYSPROF_TRACE_TIMELINE_H */
