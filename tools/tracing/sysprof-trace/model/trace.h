/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One trace of the sysprof tracer. Readers hand it the entries, whichever form
 * they came in, and it hands named samples to the source.
 */
#ifndef SYSPROF_TRACE_TRACE_H
#define SYSPROF_TRACE_TRACE_H

#include "model/names.h"
#include "model/tally.h"

/**
 * struct trace - see above
 * @sink: where its samples and totals go
 * @resolver: the sink's
 * @metadata: what explains its samples
 * @names: names them by that
 * @tally: checks them against the tracer's counts
 * @entries: how many of the tracer's it has had
 * @has_context: some classic sample came with a context entry
 */
struct trace {
	struct sink		*sink;
	struct resolver		*resolver;
	struct metadata		metadata;
	struct names		*names;
	struct tally		tally;
	u64			entries;
	bool			has_context;

	/* private: */
	struct held_tick	*held;
	struct held_tick	**held_end;
	size_t			held_bytes;
	/* By CPU, a blocked thread's sample, until the next shows when its wait ended. */
	struct sample		*blocked;
	size_t			nr_blocked;
	/* The CPU has lost no entry since it last began to write its metadata anew. */
	bool			metadata_whole[MAX_CPUS];
};

struct trace *trace_new(struct sink *sink);
/* Delivers what is held back, as well as it can be named. */
void trace_flush(struct trace *trace);
/* The same, and completes the totals and frees @trace. */
void trace_end(struct trace *trace);

void trace_tick(struct trace *trace, const struct tick *tick);
/* A sysprof_overhead entry. One whose weight is out of range counts as torn. */
void trace_overhead(struct trace *trace, u32 cpu, u64 time, u64 weight);
/* A sysprof_kernel entry, with which a CPU begins to write its metadata anew. */
void trace_kernel(struct trace *trace, u32 cpu, u32 version, struct machine machine);
/* The ring buffer overwrote entries; 0 if it is not known how many. */
void trace_lost(struct trace *trace, u32 cpu, u64 entries);

#endif /* SYSPROF_TRACE_TRACE_H */
