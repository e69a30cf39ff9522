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
 * @usec: the CPU time that they stand for
 * @stack: the caller's number for their stack
 * @samples: how many they are, without the tracer's overhead
 */
struct cell {
	u64	slot;
	u64	usec;
	u32	stack;
	u32	samples;
};

/* The cells of one thread. */
struct track {
	const struct function	*thread;
	struct cell		*cells;
	size_t			nr_cells;
	size_t			room;
};

/**
 * struct timeline - all zero is an empty one
 * @tracks: in the order of their first samples
 * @nr_tracks: the length of @tracks
 * @nr_cells: the sum over all tracks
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

static inline u64 timeline_slots(const struct timeline *timeline)
{
	return timeline->last - timeline->first + 1;
}

#endif /* SYSPROF_TRACE_TIMELINE_H */
