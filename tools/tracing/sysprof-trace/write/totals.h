/* SPDX-License-Identifier: GPL-2.0 */
/* The totals that every report gives, in the same words. */
#ifndef SYSPROF_TRACE_TOTALS_H
#define SYSPROF_TRACE_TOTALS_H

#include <stdio.h>

#include "profile/profile.h"
#include "write/advice.h"

/* A line of shares that add up to 100%; nothing if there are no counts. */
void write_cpu_shares(FILE *out, const char *name, const struct cpu_counts *counts);

/* The sums, with no newline, for the caller to free. */
char *totals_summary(const struct totals *totals, u64 selected);

/*
 * A line of sums after @label, then the time covered, each CPU's shares, and
 * what is amiss with the profile. @selected samples passed the filters.
 */
void write_totals(FILE *out, const char *label, const struct totals *totals, u64 selected);

/* The same lines, for the caller to free. */
char *totals_text(const char *label, const struct totals *totals, u64 selected);

/* The same for each side of a profile. */
void write_profile_totals(FILE *out, const struct profile *profile);

/* Says how many idle threads were left out, if any were. */
void write_idle(FILE *out, const struct profile *profile, const char *option);

/* "Before: " or "After: " in a diff, and otherwise "". */
const char *side_label(const struct profile *profile, enum side side);

#endif /* SYSPROF_TRACE_TOTALS_H */
