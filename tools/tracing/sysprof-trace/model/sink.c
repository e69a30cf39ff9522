// SPDX-License-Identifier: GPL-2.0
/* Adds what readers find to a source's totals. */
#include <sys/utsname.h>
#include <time.h>

#include "model/sink.h"

static bool has_samples(const struct totals *totals)
{
	return totals->usec || totals->blocked_usec || totals->runnable_usec ||
	       totals->overhead_usec;
}

void sink_sample(struct sink *sink, const struct sample *sample)
{
	struct totals *totals = sink->totals;
	struct sample full = *sample;

	if (sink->stopped)
		return;
	sink_time(sink, sample->time);
	sink_period(sink, sample->period);
	totals_period(totals, sample->period);
	full.weight = sample->weight ?: 1;
	full.period = sample->period ?: DEFAULT_PERIOD;
	totals_sample(totals, &full, 1);
	sink->stopped = sink->fn(&full, sink->data);
}

void sink_period(struct sink *sink, u32 period)
{
	struct totals *totals = sink->totals;

	if (period && (!totals->period || !has_samples(totals))) {
		totals->period = period;
		totals->longest_period = period;
	}
}

void sink_counts(struct sink *sink, u32 cpu, u64 start, u64 end, const struct cpu_counts *change)
{
	struct totals *totals = sink->totals;

	add_counts(totals_cpu(totals, cpu), change, 1);
	if (sink->resolver->live)
		return;
	totals->stretches = xgrow(totals->stretches, &totals->stretches_room,
				  totals->nr_stretches + 1, sizeof(*totals->stretches));
	totals->stretches[totals->nr_stretches++] =
		(struct stretch){ MIN(start, end), end, cpu, *change };
}

void sink_wrapped(struct sink *sink, u64 covered, size_t first)
{
	struct totals *totals = sink->totals;

	for (size_t i = first; i < totals->nr_stretches; i++) {
		const struct stretch *stretch = &totals->stretches[i];
		struct cpu_counts older = counts_between(stretch, 0, covered);

		add_counts(&totals->cpus[stretch->cpu], &older, -1);
		totals->older += older.samples;
	}
	sink->covered = MAX(sink->covered, covered);
}

/* A live recording is on the monotonic clock. */
static void place_live_recording(struct sink *sink)
{
	struct totals *totals = sink->totals;
	struct timespec wall;
	struct utsname names;

	clock_gettime(CLOCK_REALTIME, &wall);
	totals->wall_start = wall.tv_sec * NSEC_PER_SEC + wall.tv_nsec - (now() - totals->start);
	if (!totals->host && !uname(&names))
		totals->host = intern(&sink->resolver->strings, names.nodename);
}

void sink_settle(struct sink *sink)
{
	struct totals *totals = sink->totals;
	u64 covered = MIN(sink->covered, sink->end);
	u64 length = sink->end - MAX(sink->start, covered);

	totals->last_file = (struct span){ sink->start, covered, sink->end };
	if (!sink->start)
		return;
	totals->start = MIN(totals->start ?: UINT64_MAX, sink->start);
	totals->covered = MAX(totals->covered, covered);
	totals->end = MAX(totals->end, sink->end);
	totals->duration += length - sink->settled;
	sink->settled = length;
	if (sink->resolver->live)
		place_live_recording(sink);
}

void sink_totals(struct sink *sink, const struct totals *stored)
{
	struct totals *sum = sink->totals;
	u64 length = stored->end - MIN(MAX(stored->start, stored->covered), stored->end);

	sink_time(sink, stored->start);
	sink_time(sink, stored->end);
	sink->covered = stored->covered;
	/* A capture that was made of several traces does not cover the time between them. */
	if (stored->duration)
		sink->settled = length - stored->duration;
	sum->lost += stored->lost;
	sum->overwritten += stored->overwritten;
	sum->older += stored->older;
	sum->missing += stored->missing;
	sum->waits_lost += stored->waits_lost;
	sum->mode = sum->mode ?: stored->mode;
	sum->throttled += stored->throttled;
	sum->torn += stored->torn;
	sum->wall_start = sum->wall_start ?: stored->wall_start;
	sum->host = sum->host ?: stored->host;
	sink_period(sink, stored->period);
}
