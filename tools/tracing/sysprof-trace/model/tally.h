/* SPDX-License-Identifier: GPL-2.0 */
/* What a trace keeps to check its samples against the tracer's counts. */
#ifndef SYSPROF_TRACE_TALLY_H
#define SYSPROF_TRACE_TALLY_H

#include "model/sink.h"

/**
 * struct cpu_tally - of one CPU's buffer
 * @counts: its latest sysprof_cpu entry
 * @waits_lost: the count of that name in it
 * @counted_at: the time of that
 * @head: the samples read before its first sysprof_cpu entry
 * @before: the samples that the tracer had written before those
 * @seen: the samples read since the latest, torn ones included
 * @gap: the most entries that were overwritten since then; 0 if none were
 * @entries: how many have been read
 * @time: that of the latest
 * @first_period: that of its first sysprof_cpu entry, or 0
 * @period: that of its latest
 * @counted: there has been one
 * @has_start: it begins with sysprof_kernel, as a buffer that has not wrapped does
 * @wrapped: entries were overwritten before its first
 */
struct cpu_tally {
	struct cpu_counts	counts;
	u64			waits_lost;
	u64			counted_at;
	struct stretch		head;
	u64			before;
	u64			seen;
	u64			gap;
	u64			entries;
	u64			time;
	u32			first_period;
	u32			period;
	bool			counted;
	bool			has_start;
	bool			wrapped;
};

/**
 * struct tally - of a whole trace
 * @sink: has the totals
 * @cpus: NULL for a CPU that has had no entry and no gap
 * @overwritten: the entries that its header says were, on whichever CPUs
 * @absent: the samples that were counted and not read, with no mark of a gap
 * @torn: the torn samples that are not among those: earlier files', and those seen
 * @lost_before: the lost samples of earlier files
 * @first_stretch: its first in the totals
 * @period: the latest of any CPU, or 0
 * @may_lack_waits: entries were overwritten
 */
struct tally {
	struct sink		*sink;
	struct cpu_tally	*cpus[MAX_CPUS];
	u64			overwritten;
	u64			absent;
	u64			torn;
	u64			lost_before;
	size_t			first_stretch;
	u32			period;
	bool			may_lack_waits;
};

/* @tally is all zero. */
void tally_begin(struct tally *tally, struct sink *sink);
/* Adds to the totals what only the whole trace shows, and frees the CPUs' tallies. */
void tally_end(struct tally *tally);

/* @cpu is below %MAX_CPUS. */
struct cpu_tally *tally_cpu(struct tally *tally, u32 cpu);

/* Comes before each entry is handed over, with the time in its prefix. */
void tally_entry(struct tally *tally, u32 cpu, u64 time);
/* The CPU's latest entry was sysprof_kernel. */
void tally_preamble(struct tally *tally, u32 cpu);
/* It was sysprof_cpu. Its last two fields, if it has them, go first. */
void tally_waits(struct tally *tally, u32 cpu, u64 mode, u64 waits_lost);
void tally_counts(struct tally *tally, u32 cpu, const struct cpu_counts *counts, u32 period);
/* A sample was begun, and a part of it is missing. */
void tally_torn(struct tally *tally, u32 cpu);
/* Entries were overwritten here; 0 if it is not known how many. */
void tally_gap(struct tally *tally, u32 cpu, u64 entries);

#endif /* SYSPROF_TRACE_TALLY_H */
