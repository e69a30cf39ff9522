// SPDX-License-Identifier: GPL-2.0
/*
 * Works out what a trace lacks, in samples. The ring buffer counts only entries,
 * of which a sample may have hundreds. But each sysprof_cpu entry says how many
 * samples its CPU has written, so those that were not read are the difference.
 */
#include <stdlib.h>

#include "model/tally.h"

static u64 excess(u64 more, u64 less)
{
	return more - MIN(more, less);
}

struct cpu_tally *tally_cpu(struct tally *tally, u32 cpu)
{
	if (!tally->cpus[cpu])
		tally->cpus[cpu] = xcalloc(1, sizeof(**tally->cpus));
	return tally->cpus[cpu];
}

void tally_begin(struct tally *tally, struct sink *sink)
{
	tally->sink = sink;
	tally->lost_before = sink->totals->lost;
	tally->first_stretch = tally->sink->totals->nr_stretches;
	tally->torn = tally->sink->totals->torn;
}

void tally_entry(struct tally *tally, u32 cpu, u64 time)
{
	struct cpu_tally *buffer = tally_cpu(tally, cpu);

	sink_time(tally->sink, time);
	if (!buffer->entries++)
		buffer->head.start = time;
	buffer->time = time;
}

void tally_preamble(struct tally *tally, u32 cpu)
{
	struct cpu_tally *buffer = tally_cpu(tally, cpu);

	buffer->has_start |= buffer->entries == 1;
}

void tally_gap(struct tally *tally, u32 cpu, u64 entries)
{
	struct cpu_tally *buffer = tally_cpu(tally, cpu);

	tally->may_lack_waits = true;
	buffer->wrapped |= !buffer->entries;
	if (!entries || __builtin_add_overflow(buffer->gap, entries, &buffer->gap))
		buffer->gap = UINT64_MAX;
}

void tally_torn(struct tally *tally, u32 cpu)
{
	tally->sink->totals->torn++;
	tally->torn++;
	tally_cpu(tally, cpu)->seen++;
}

/* The counts also hold the samples from before the buffer was last cleared. */
static void take_first_counts(struct totals *totals, struct cpu_tally *buffer, u64 samples)
{
	u64 lost;

	buffer->head.end = buffer->time;
	buffer->head.counts.samples = buffer->seen;
	buffer->before = excess(samples, buffer->seen);
	lost = MIN(buffer->before, buffer->gap);
	buffer->before -= lost;
	totals->lost += lost;
	if (buffer->wrapped)
		totals->overwritten += lost;
}

static void take_later_counts(struct tally *tally, u32 cpu, struct cpu_counts change)
{
	struct cpu_tally *buffer = tally_cpu(tally, cpu);
	const struct cpu_counts *last = &buffer->counts;
	struct totals *totals = tally->sink->totals;
	u64 absent;

	/* They go back to zero when the tracer is selected anew. */
	if (change.samples >= last->samples && change.idle >= last->idle &&
	    change.filtered >= last->filtered && change.throttled >= last->throttled &&
	    change.lost >= last->lost && change.missed >= last->missed &&
	    change.softirq >= last->softirq)
		add_counts(&change, last, -1);

	absent = excess(change.samples, buffer->seen);
	if (buffer->gap) {
		change.softirq -= change.softirq * absent / (change.samples ?: 1);
		change.samples -= absent;
		change.lost += absent;
	} else {
		tally->absent += absent;
	}
	sink_counts(tally->sink, cpu, buffer->counted_at, buffer->time, &change);
	totals->lost += change.lost;
	totals->throttled += change.throttled;
}

void tally_waits(struct tally *tally, u32 cpu, u64 mode, u64 waits_lost)
{
	struct cpu_tally *buffer = tally_cpu(tally, cpu);
	struct totals *totals = tally->sink->totals;

	if (!totals->mode)
		totals->mode = mode < NR_MODES ? mode : MODE_WALL;
	if (buffer->counted)
		totals->waits_lost += excess(waits_lost, buffer->waits_lost);
	buffer->waits_lost = waits_lost;
}

void tally_counts(struct tally *tally, u32 cpu, const struct cpu_counts *counts, u32 period)
{
	struct cpu_tally *buffer = tally_cpu(tally, cpu);

	if (buffer->counted)
		take_later_counts(tally, cpu, *counts);
	else
		take_first_counts(tally->sink->totals, buffer, counts->samples);
	buffer->counts = *counts;
	buffer->counted = true;
	buffer->counted_at = buffer->time;
	buffer->seen = 0;
	buffer->gap = 0;
	if (!period)
		return;
	buffer->period = period;
	buffer->first_period = buffer->first_period ?: period;
	tally->period = period;
	sink_period(tally->sink, period);
}

/* The CPU from *@cpu on that has had an entry or a gap, or NULL. */
static struct cpu_tally *next_tally(struct tally *tally, u32 *cpu)
{
	while (*cpu < MAX_CPUS && !tally->cpus[*cpu])
		++*cpu;
	return *cpu < MAX_CPUS ? tally->cpus[*cpu] : NULL;
}

#define for_each_tally(buffer, tally) \
	for (u32 cpu = 0; ((buffer) = next_tally(tally, &cpu)); cpu++)

/*
 * A header does not say whose entries were overwritten. A buffer that begins in
 * the middle has wrapped; if none does, then those that lack samples have.
 */
static void place_overwritten(struct tally *tally)
{
	struct totals *totals = tally->sink->totals;
	bool all_have_starts = true;
	struct cpu_tally *buffer;
	u64 lost = 0;

	for_each_tally(buffer, tally)
		all_have_starts &= buffer->has_start || !buffer->entries;
	for_each_tally(buffer, tally) {
		if (buffer->has_start && !(all_have_starts && buffer->before))
			continue;
		buffer->wrapped = true;
		lost += buffer->counted ? buffer->before : 1;
	}
	lost = MIN(lost, tally->overwritten);
	totals->lost += lost;
	totals->overwritten += lost;
}

void tally_end(struct tally *tally)
{
	struct totals *totals = tally->sink->totals;
	struct cpu_tally *buffer;
	u64 covered = 0;

	totals->missing += excess(tally->absent, totals->torn - tally->torn);
	if (tally->overwritten)
		place_overwritten(tally);
	for_each_tally(buffer, tally) {
		/* No counts follow this gap, so all that is known is that it is there. */
		if (buffer->gap)
			totals->lost++;
		if (buffer->wrapped)
			covered = MAX(covered, buffer->head.start);
	}
	/* Nothing counts the waits, so those that were overwritten show only as a gap. */
	if (totals_have_waits(totals) && (tally->may_lack_waits || tally->overwritten))
		totals->lost = MAX(totals->lost, tally->lost_before + 1);
	if (covered)
		sink_wrapped(tally->sink, covered, tally->first_stretch);
	for_each_tally(buffer, tally) {
		if (covered)
			totals->older += counts_between(&buffer->head, 0, covered).samples;
		free(buffer);
	}
}
