/* SPDX-License-Identifier: GPL-2.0 */
/* What a source lends to its readers, and the readers themselves. */
#ifndef SYSPROF_TRACE_SINK_H
#define SYSPROF_TRACE_SINK_H

#include "read/input.h"
#include "read/source.h"
#include "resolve/resolver.h"

/**
 * struct sink - where the samples of one file or recording go
 * @resolver: the source's
 * @totals: the source's; sink_sample() counts samples, and readers add the rest
 * @fn: takes the samples
 * @data: passed to @fn
 * @start: the earliest time in the file
 * @end: the latest
 * @settled: the time that the totals already have
 * @stopped: @fn failed, or the file cannot be read further
 */
struct sink {
	struct resolver	*resolver;
	struct totals	*totals;
	sample_fn	fn;
	void		*data;
	u64		start;
	u64		end;
	u64		settled;
	bool		stopped;
};

void sink_begin(struct sink *sink, struct source *source, sample_fn fn, void *data);
/* Adds the time that the file has covered since the last call to the totals. */
void sink_settle(struct sink *sink);

static inline void sink_time(struct sink *sink, u64 time)
{
	if (time && (!sink->start || time < sink->start))
		sink->start = time;
	sink->end = MAX(sink->end, time);
}

/* Counts a sample and hands it on. A weight or period of 0 means that the file gives none. */
static inline void sink_sample(struct sink *sink, const struct sample *sample)
{
	struct sample full = *sample;

	if (sink->stopped)
		return;
	sink_time(sink, sample->time);
	totals_period(sink->totals, sample->period);
	full.weight = sample->weight ?: 1;
	full.period = sample->period ?: DEFAULT_PERIOD;
	totals_sample(sink->totals, &full, 1);
	sink->stopped = sink->fn(&full, sink->data);
}

/* Adds what became of a CPU's ticks between two times to that CPU's counts. */
void sink_counts(struct sink *sink, u32 cpu, u64 start, u64 end, const struct cpu_counts *change);

/* Adds the totals that a capture has stored, but for the counts of its CPUs. */
void sink_totals(struct sink *sink, const struct totals *stored);

int read_text(struct sink *sink, struct input *input);
int read_tar(struct sink *sink, struct input *input);
int read_dat(struct sink *sink, struct input *input);
int read_capture(struct sink *sink, struct input *input);

#endif /* SYSPROF_TRACE_SINK_H */
