/* SPDX-License-Identifier: GPL-2.0 */
/* What is amiss with a profile, and what to do about it. Each writes nothing if all is well. */
#ifndef SYSPROF_TRACE_ADVICE_H
#define SYSPROF_TRACE_ADVICE_H

#include <stdio.h>

#include "model/sample.h"

/* The ticks that the timer missed, if they are more than @percent of all. */
void write_missed(FILE *out, const struct totals *totals, double percent);

/* The samples that were overwritten, lost or are missing. */
void write_gaps(FILE *out, const struct totals *totals);

/* The reasons, if many stacks are cut. */
void write_cuts(FILE *out, const struct totals *totals);

/* Suggests --wall if a command was on a CPU for under half of its @elapsed nanoseconds. */
void write_wall_hint(FILE *out, const struct totals *totals, u64 elapsed);

/* Those of the first three that matter, to follow a summary line. */
void write_advice(FILE *out, const struct totals *totals);

#endif /* SYSPROF_TRACE_ADVICE_H */
