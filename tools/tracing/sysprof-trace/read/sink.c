// SPDX-License-Identifier: GPL-2.0
/* Adds what readers learn besides samples to a source's totals. */
#include "read/sink.h"

void sink_counts(struct sink *sink, u32 cpu, u64 start, u64 end, const struct cpu_counts *change)
{
	(void)start;
	(void)end;
	add_counts(totals_cpu(sink->totals, cpu), change, 1);
}

void sink_totals(struct sink *sink, const struct totals *stored)
{
	struct totals *sum = sink->totals;

	sink_time(sink, stored->start);
	sink_time(sink, stored->end);
	/* A capture that was made of several traces does not cover the time between them. */
	if (stored->duration && stored->duration < stored->end - stored->start)
		sink->settled = stored->end - stored->start - stored->duration;
	sum->lost += stored->lost;
	sum->overwritten += stored->overwritten;
	sum->missing += stored->missing;
	sum->throttled += stored->throttled;
	sum->torn += stored->torn;
	sum->covered = MAX(sum->covered, stored->covered);
	totals_period(sum, stored->period);
}
