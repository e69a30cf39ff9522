/* SPDX-License-Identifier: GPL-2.0 */
/* What a source lends to its readers. */
#ifndef SYSPROF_TRACE_SINK_H
#define SYSPROF_TRACE_SINK_H

#include "model/sample.h"
#include "resolve/resolver.h"

/**
 * struct sink - where the samples of one file or recording go
 * @resolver: the source's
 * @totals: the source's; sink_sample() counts samples, and readers add the rest
 * @fn: takes the samples
 * @data: passed to @fn
 * @start: the earliest time in the file
 * @covered: the time from which all its CPUs have their samples, if it has wrapped
 * @end: the latest time
 * @settled: the time that the totals already have
 * @stopped: @fn failed, or the file cannot be read further
 */
struct sink {
	struct resolver	*resolver;
	struct totals	*totals;
	sample_fn	fn;
	void		*data;
	u64		start;
	u64		covered;
	u64		end;
	u64		settled;
	bool		stopped;
};

/* Adds the time that the file has covered since the last call to the totals. */
void sink_settle(struct sink *sink);

static inline void sink_time(struct sink *sink, u64 time)
{
	if (time && (!sink->start || time < sink->start))
		sink->start = time;
	sink->end = MAX(sink->end, time);
}

/* Counts a sample and hands it on. A weight or period of 0 means that the file gives none. */
void sink_sample(struct sink *sink, const struct sample *sample);

/* Notes the tracer's period. Once there are samples, only theirs count. */
void sink_period(struct sink *sink, u32 period);

/* Adds what became of a CPU's ticks between two times to that CPU's counts. */
void sink_counts(struct sink *sink, u32 cpu, u64 start, u64 end, const struct cpu_counts *change);

/*
 * Buffers have wrapped, and all CPUs have their samples only from @covered on.
 * The stretches from @first on are this trace's. Those parts of them that are
 * older no longer count towards the CPUs' load.
 */
void sink_wrapped(struct sink *sink, u64 covered, size_t first);

/* Adds the totals that a capture has stored, but for the counts of its CPUs. */
void sink_totals(struct sink *sink, const struct totals *stored);

/* Notes the name of the traced machine, unless an earlier file has given one. */
static inline void sink_host(struct sink *sink, const char *name, size_t len)
{
	if (!sink->totals->host && len)
		sink->totals->host = intern_bytes(&sink->resolver->strings, name, len);
}

#endif /* SYSPROF_TRACE_SINK_H */
