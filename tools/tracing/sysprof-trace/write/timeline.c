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

static void add_cell(struct track *track, struct cell cell)
{
	/* The cells are most of the writer's memory, so they grow more slowly than xgrow()'s. */
	if (track->nr_cells == track->room) {
		track->room += track->room / 4 + 4;
		track->cells = xrealloc(track->cells, track->room, sizeof(*track->cells));
	}
	track->cells[track->nr_cells++] = cell;
}

/* A wait that is no longer than a slot becomes a cell, at its middle. */
static void settle_waits(struct track *track, u64 width)
{
	size_t kept = 0;

	for (size_t i = 0; i < track->nr_waits; i++) {
		struct long_wait wait = track->waits[i];

		if (wait.usec > width)
			track->waits[kept++] = wait;
		else
			add_cell(track, (struct cell){
				(wait.start + wait.usec / 2) / width, wait.usec, wait.stack,
				wait.samples,
			});
	}
	track->nr_waits = kept;
}

static void merge_track(struct track *track)
{
	struct cell *kept = track->cells;

	if (!track->nr_cells)
		return;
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
		struct track *track = timeline->tracks[i];

		settle_waits(track, timeline_slot_width(timeline));
		merge_track(track);
		timeline->nr_cells += track->nr_cells + track->nr_waits;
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

/* The stretches of one wait become one again. Their weights are rounded, and so their ends. */
static const struct long_wait *add_wait(struct track *track, u32 stack, const struct sample *sample)
{
	struct long_wait *last = track->nr_waits ? &track->waits[track->nr_waits - 1] : NULL;
	u64 start = sample_start(sample) / NSEC_PER_USEC;

	if (!last || last->stack != stack ||
	    llabs((s64)(last->start + last->usec - start)) > sample->period) {
		track->waits = xgrow(track->waits, &track->waits_room, track->nr_waits + 1,
				     sizeof(*last));
		last = &track->waits[track->nr_waits++];
		*last = (struct long_wait){ .start = start, .stack = stack };
	}
	last->usec += sample_usec(sample);
	last->samples++;
	return last;
}

void timeline_add(struct timeline *timeline, const struct function *thread, u32 stack,
		  const struct sample *sample)
{
	struct track *track = find_track(timeline, thread);
	u64 first = sample->time / NSEC_PER_MSEC >> timeline->shift, last = first;

	if (sample_waits(sample) && sample_start(sample)) {
		const struct long_wait *wait = add_wait(track, stack, sample);

		first = wait->start / timeline_slot_width(timeline);
		last = (wait->start + wait->usec - 1) / timeline_slot_width(timeline);
	} else {
		add_cell(track, (struct cell){
			.slot = first,
			.usec = sample_usec(sample),
			.stack = stack,
			.samples = sample->thread->context != CONTEXT_OVERHEAD,
		});
	}
	timeline->first = timeline->nr_cells ? MIN(timeline->first, first) : first;
	timeline->last = MAX(timeline->last, last);
	if (++timeline->nr_cells > timeline->merge_at + MERGE_BATCH)
		timeline_merge(timeline);
}

void timeline_free(struct timeline *timeline)
{
	for (size_t i = 0; i < timeline->nr_tracks; i++) {
		free(timeline->tracks[i]->cells);
		free(timeline->tracks[i]->waits);
		free(timeline->tracks[i]);
	}
	free(timeline->tracks);
	map_free(&timeline->by_thread);
}
