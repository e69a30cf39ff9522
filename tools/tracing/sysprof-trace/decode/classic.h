/* SPDX-License-Identifier: GPL-2.0 */
/* The classic stream, in which a sample is a run of "special" entries. */
#ifndef SYSPROF_TRACE_DECODE_CLASSIC_H
#define SYSPROF_TRACE_DECODE_CLASSIC_H

#include "model/trace.h"

/* The sample that each CPU is in the middle of. All zero but @trace is none. */
struct classic {
	struct trace		*trace;

	/* private: */
	struct classic_cpu	*cpus[MAX_CPUS];
};

/* Counts unfinished samples as torn, and frees them. Call it before trace_end(). */
void classic_end(struct classic *classic);

/* A sysprof_context entry. */
void classic_context(struct classic *classic, const struct tick *tick);
/* A special entry. @where has its time, CPU, thread and comm. */
void classic_entry(struct classic *classic, const struct tick *where, s64 arg1, s64 arg2, s64 arg3);
/* Something of this CPU's is missing here. */
void classic_break(struct classic *classic, u32 cpu);

#endif /* SYSPROF_TRACE_DECODE_CLASSIC_H */
