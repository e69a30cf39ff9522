// SPDX-License-Identifier: GPL-2.0
/* Adds up samples by thread, stack and slot of time. */
#include <stdlib.h>

#include "write/timeline.h"

/* About one for each pixel of a wide screen. */
#define MAX_SLOTS	2048
/* With more cells than this, the slots are widened until there are no more than MIN_SLOTS. */
#define MAX_CELLS	(1 << 20)
#define MIN_SLOTS	256
/* The fewest new cells that are worth a merge. */
#define MERGE_BATCH	(1 << 16)

static int compare_cells(const void *left, const void *right)
{
	const struct cell *a = left, *b = right;

	if (a->slot != b->slot)
		return a->slot < b->slot ? -1 : 1;
	return (a->stack > b->stack) - (a->stack < b->stack);
}

static void merge_track(struct track *track)
{
	struct cell *kept = track->cells;

	qsort(track->cells, track->nr_cells, sizeof(*kept), compare_cells);
	for (size_t i = 1; i < track->nr_cells; i++) {
		const struct cell *cell = &track->cells[i];

		if (compare_cells(kept, cell)) {
			*++kept = *cell;
		} else {
			kept->usec += cell->usec;
			kept->samples += cell->samples;
		}
	}
	track->nr_cells = kept - track->cells + 1;
}

static void merge_tracks(struct timeline *timeline)
{
	timeline->nr_cells = 0;
	for (size_t i = 0; i < timeline->nr_tracks; i++) {
		merge_track(timeline->tracks[i]);
		timeline->nr_cells += timeline->tracks[i]->nr_cells;
	}
}

static void widen_slots(struct timeline *timeline)
{
	for (size_t i = 0; i < timeline->nr_tracks; i++) {
		struct track *track = timeline->tracks[i];

		for (size_t j = 0; j < track->nr_cells; j++)
			track->cells[j].slot /= 2;
	}
	timeline->first /= 2;
	timeline->last /= 2;
	timeline->shift++;
}

void timeline_merge(struct timeline *timeline)
{
	while (timeline_slots(timeline) > MAX_SLOTS)
		widen_slots(timeline);
	merge_tracks(timeline);
	while (timeline->nr_cells > MAX_CELLS && timeline_slots(timeline) > MIN_SLOTS) {
		widen_slots(timeline);
		merge_tracks(timeline);
	}
	timeline->merge_at = timeline->nr_cells + timeline->nr_cells / 4;
}

static struct track *find_track(struct timeline *timeline, const struct function *thread)
{
	struct track *track = map_get(&timeline->by_thread, thread->id, 0);

	if (track)
		return track;
	track = xcalloc(1, sizeof(*track));
	track->thread = thread;
	map_set(&timeline->by_thread, thread->id, 0, track);
	timeline->tracks = xgrow(timeline->tracks, &timeline->tracks_room, timeline->nr_tracks + 1,
				 sizeof(*timeline->tracks));
	timeline->tracks[timeline->nr_tracks++] = track;
	return track;
}

void timeline_add(struct timeline *timeline, const struct function *thread, u32 stack,
		  const struct sample *sample)
{
	struct track *track = find_track(timeline, thread);
	u64 slot = sample->time / NSEC_PER_MSEC >> timeline->shift;

	/* The cells are most of the writer's memory, so they grow more slowly than xgrow()'s. */
	if (track->nr_cells == track->room) {
		track->room += track->room / 4 + 4;
		track->cells = xrealloc(track->cells, track->room, sizeof(*track->cells));
	}
	track->cells[track->nr_cells++] = (struct cell){
		.slot = slot,
		.usec = sample_usec(sample),
		.stack = stack,
		.samples = sample->thread->context != CONTEXT_OVERHEAD,
	};
	timeline->first = timeline->nr_cells ? MIN(timeline->first, slot) : slot;
	timeline->last = MAX(timeline->last, slot);
	if (++timeline->nr_cells > timeline->merge_at + MERGE_BATCH)
		timeline_merge(timeline);
}

void timeline_free(struct timeline *timeline)
{
	for (size_t i = 0; i < timeline->nr_tracks; i++) {
		free(timeline->tracks[i]->cells);
		free(timeline->tracks[i]);
	}
	free(timeline->tracks);
	map_free(&timeline->by_thread);
}
