// SPDX-License-Identifier: GPL-2.0
/*
 * Works out what a trace lacks, in samples. The ring buffer counts only entries,
 * of which a sample may have hundreds. But each sysprof_cpu entry says how many
 * samples its CPU has written, so those that were not read are the difference.
 */
#include "model/trace.h"

static u64 excess(u64 more, u64 less)
{
	return more - MIN(more, less);
}

void tally_begin(struct trace *trace)
{
	trace->tally.first_stretch = trace->sink->totals->nr_stretches;
	trace->tally.torn = trace->sink->totals->torn;
}

void trace_time(struct trace *trace, u32 cpu, u64 time)
{
	struct cpu_tally *tally = &trace_cpu(trace, cpu)->tally;

	sink_time(trace->sink, time);
	if (!tally->entries++)
		tally->head.start = time;
	tally->time = time;
}

void tally_preamble(struct trace *trace, u32 cpu)
{
	struct cpu_tally *tally = &trace_cpu(trace, cpu)->tally;

	tally->has_start |= tally->entries == 1;
}

void tally_gap(struct trace *trace, u32 cpu, u64 entries)
{
	struct cpu_tally *tally = &trace_cpu(trace, cpu)->tally;

	tally->wrapped |= !tally->entries;
	if (!entries || __builtin_add_overflow(tally->gap, entries, &tally->gap))
		tally->gap = UINT64_MAX;
}

void trace_overwritten(struct trace *trace, u64 entries)
{
	trace->tally.overwritten += entries;
}

/* The counts also hold the samples from before the buffer was last cleared. */
static void take_first_counts(struct totals *totals, struct cpu_tally *tally, u64 samples)
{
	u64 lost;

	tally->head.end = tally->time;
	tally->head.counts.samples = tally->seen;
	tally->before = excess(samples, tally->seen);
	lost = MIN(tally->before, tally->gap);
	tally->before -= lost;
	totals->lost += lost;
	if (tally->wrapped)
		totals->overwritten += lost;
}

static void take_later_counts(struct trace *trace, u32 cpu, struct cpu_counts change)
{
	struct cpu_tally *tally = &trace_cpu(trace, cpu)->tally;
	const struct cpu_counts *last = &tally->counts;
	struct totals *totals = trace->sink->totals;
	u64 absent;

	/* They go back to zero when the tracer is selected anew. */
	if (change.samples >= last->samples && change.idle >= last->idle &&
	    change.filtered >= last->filtered && change.throttled >= last->throttled &&
	    change.lost >= last->lost && change.missed >= last->missed &&
	    change.softirq >= last->softirq)
		add_counts(&change, last, -1);

	absent = excess(change.samples, tally->seen);
	if (tally->gap) {
		change.softirq -= change.softirq * absent / (change.samples ?: 1);
		change.samples -= absent;
		change.lost += absent;
	} else {
		trace->tally.absent += absent;
	}
	sink_counts(trace->sink, cpu, tally->counted_at, tally->time, &change);
	totals->lost += change.lost;
	totals->throttled += change.throttled;
}

void trace_counts(struct trace *trace, u32 cpu, const struct cpu_counts *counts, u32 period)
{
	struct cpu_tally *tally = &trace_cpu(trace, cpu)->tally;

	if (tally->counted)
		take_later_counts(trace, cpu, *counts);
	else
		take_first_counts(trace->sink->totals, tally, counts->samples);
	tally->counts = *counts;
	tally->counted = true;
	tally->counted_at = tally->time;
	tally->seen = 0;
	tally->gap = 0;
	if (!period)
		return;
	tally->period = period;
	tally->first_period = tally->first_period ?: period;
	trace->tally.period = period;
	sink_period(trace->sink, period);
}

/* The CPU from *@cpu on that has had an entry or a gap, or NULL. */
static struct cpu_tally *next_tally(struct trace *trace, u32 *cpu)
{
	while (*cpu < MAX_CPUS && !trace->cpus[*cpu])
		++*cpu;
	return *cpu < MAX_CPUS ? &trace->cpus[*cpu]->tally : NULL;
}

#define for_each_tally(tally, trace) \
	for (u32 cpu = 0; ((tally) = next_tally(trace, &cpu)); cpu++)

/*
 * A header does not say whose entries were overwritten. A buffer that begins in
 * the middle has wrapped; if none does, then those that lack samples have.
 */
static void place_overwritten(struct trace *trace)
{
	struct totals *totals = trace->sink->totals;
	bool all_have_starts = true;
	struct cpu_tally *tally;
	u64 lost = 0;

	for_each_tally(tally, trace)
		all_have_starts &= tally->has_start || !tally->entries;
	for_each_tally(tally, trace) {
		if (tally->has_start && !(all_have_starts && tally->before))
			continue;
		tally->wrapped = true;
		lost += tally->counted ? tally->before : 1;
	}
	lost = MIN(lost, trace->tally.overwritten);
	totals->lost += lost;
	totals->overwritten += lost;
}

void tally_end(struct trace *trace)
{
	struct totals *totals = trace->sink->totals;
	struct cpu_tally *tally;
	u64 covered = 0;

	totals->missing += excess(trace->tally.absent, totals->torn - trace->tally.torn);
	if (trace->tally.overwritten)
		place_overwritten(trace);
	for_each_tally(tally, trace) {
		/* No counts follow this gap, so all that is known is that it is there. */
		if (tally->gap)
			totals->lost++;
		if (tally->wrapped)
			covered = MAX(covered, tally->head.start);
	}
	if (!covered)
		return;
	sink_wrapped(trace->sink, covered, trace->tally.first_stretch);
	for_each_tally(tally, trace)
		totals->older += counts_between(&tally->head, 0, covered).samples;
}
