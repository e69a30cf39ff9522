// SPDX-License-Identifier: GPL-2.0
/*
 * The totals of a range of time. Samples have their own times, so what they
 * tell is exact. Other ticks are counted only about once a second, and are taken
 * to have come evenly in between.
 */
#include <stdlib.h>

#include "profile/window.h"

void window_sample(struct window *window, const struct filter *filter, const struct sample *sample)
{
	bool is_tick = sample->thread->context != CONTEXT_OVERHEAD && !sample_waits(sample);
	struct cpu_counts *counts;

	if (is_tick)
		window->weighted |= sample->weight > 1;
	if (!filter_passes_time(filter, sample->time))
		return;
	totals_sample(&window->totals, sample, 1);
	if (!is_tick)
		return;
	counts = totals_cpu(&window->file, sample->cpu);
	counts->samples++;
	counts->softirq += sample->thread->context == CONTEXT_SOFTIRQ;
	counts->throttled += sample->weight - 1;
}

/* Puts the exact counts in place of the estimated ones. The ticks that are left were idle. */
static void correct_counts(struct cpu_counts *counts, const struct cpu_counts *exact, bool weighted)
{
	u64 ticks = counts->samples + counts->throttled + counts->idle;

	counts->samples = exact->samples;
	counts->softirq = exact->softirq;
	if (weighted)
		counts->throttled = exact->throttled;
	counts->idle = ticks - MIN(ticks, counts->samples + counts->throttled);
}

/* The counts begin after a wrapped buffer does, and may end before a file that was cut. */
static void extend_counts(struct cpu_counts *counts, u64 counted, u64 length)
{
	if (counted && counted < length)
		counts->idle += (double)(counts->samples + counts->throttled + counts->idle) *
				(length - counted) / counted;
}

/* Returns the lost samples that the file gives a time for, in the window or not. */
static u64 add_cpus(struct window *window, const struct totals *so_far, u64 start, u64 end)
{
	struct cpu_counts *cpus = xcalloc(so_far->nr_cpus, sizeof(*cpus));
	u64 *counted = xcalloc(so_far->nr_cpus, sizeof(*counted));
	struct totals *totals = &window->totals;
	u64 lost = 0;

	for (size_t i = window->first_stretch; i < so_far->nr_stretches; i++) {
		const struct stretch *stretch = &so_far->stretches[i];
		struct cpu_counts part = counts_between(stretch, start, end);

		lost += stretch->counts.lost;
		if (start >= end || stretch->end < start || stretch->start > end)
			continue;
		add_counts(&cpus[stretch->cpu], &part, 1);
		counted[stretch->cpu] += MIN(end, stretch->end) - MAX(start, stretch->start);
	}
	for (u32 cpu = 0; cpu < so_far->nr_cpus; cpu++) {
		if (!counted[cpu])
			continue;
		extend_counts(&cpus[cpu], counted[cpu], end - start);
		correct_counts(&cpus[cpu], totals_cpu(&window->file, cpu), window->weighted);
		add_counts(totals_cpu(totals, cpu), &cpus[cpu], 1);
		totals->lost += cpus[cpu].lost;
		totals->throttled += cpus[cpu].throttled;
	}
	free(counted);
	free(cpus);
	return lost;
}

void window_end_file(struct window *window, const struct filter *filter,
		     const struct totals *so_far)
{
	struct totals file = totals_since(so_far, &window->earlier), *totals = &window->totals;
	const struct span *span = &so_far->last_file;
	u64 start, end, placed;

	filter_times(filter, &start, &end);
	start = MAX(start, span->start);
	end = MIN(end, span->end);
	if (start < end) {
		totals->start = MIN(totals->start ?: UINT64_MAX, start);
		totals->end = MAX(totals->end, end);
		if (start < span->covered)
			totals->covered = MAX(totals->covered, span->covered);
		if (start < span->covered && span->covered < end)
			start = span->covered;
		totals->duration += end - start;
	}
	placed = add_cpus(window, so_far, start, end) + file.overwritten;

	/* What is gone and has no time may have been in the window. */
	totals->lost += file.lost - MIN(file.lost, placed);
	totals->host = so_far->host;
	if (so_far->wall_start && totals->start)
		totals->wall_start = so_far->wall_start + (totals->start - so_far->start);
	totals->missing = so_far->missing;
	totals->waits_lost = so_far->waits_lost;
	totals->mode = so_far->mode;
	totals->torn = so_far->torn;
	totals->period = so_far->period;
	totals->longest_period = so_far->longest_period;

	free(file.cpus);
	free(window->file.cpus);
	free(window->earlier.cpus);
	window->file = (struct totals){};
	window->weighted = false;
	window->earlier = totals_since(so_far, &(struct totals){});
	window->first_stretch = so_far->nr_stretches;
}

void window_free(struct window *window)
{
	free(window->totals.cpus);
	free(window->file.cpus);
	free(window->earlier.cpus);
}
