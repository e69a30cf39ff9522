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

static inline void sink_sample(struct sink *sink, const struct sample *sample)
{
	if (sink->stopped)
		return;
	sink_time(sink, sample->time);
	sink->totals->samples++;
	sink->totals->whole += !sample_truncated(sample);
	sink->stopped = sink->fn(sample, sink->data);
}

int read_text(struct sink *sink, struct input *input);
int read_tar(struct sink *sink, struct input *input);
int read_dat(struct sink *sink, struct input *input);
int read_capture(struct sink *sink, struct input *input);

#endif /* SYSPROF_TRACE_SINK_H */
