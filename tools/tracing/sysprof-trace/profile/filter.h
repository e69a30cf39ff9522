/* SPDX-License-Identifier: GPL-2.0 */
/* Chooses the samples that a report covers. */
#ifndef SYSPROF_TRACE_FILTER_H
#define SYSPROF_TRACE_FILTER_H

#include "model/sample.h"
#include "util/ranges.h"

struct patterns {
	const char	**patterns;
	size_t		nr;
};

struct moment {
	u64	time;
	bool	given;
	bool	relative;
};

/* A sample passes if it meets one choice of each kind given. All zero passes everything. */
struct filter {
	struct ranges	pids;
	struct ranges	tids;
	struct ranges	cpus;
	struct patterns	comms;
	struct patterns	cgroups;
	unsigned int	states;		/* a bit for each &enum state */
	struct moment	from;
	struct moment	until;

	u64		start;
	u8		*verdicts;	/* by thread ID */
	size_t		nr_verdicts;
};

/* The options, with -p, -t and -C. */
enum {
	OPT_FILTER_COMM = 0x1200,
	OPT_FILTER_CGROUP,
	OPT_FILTER_TIME,
	OPT_FILTER_STATE,
};

/* Their lines of --help. */
extern const char filter_options_help[];

/* Takes a result of getopt_long(): 1 if it was one of these, 0 if not, -1 if it is bad. */
int filter_option(struct filter *filter, int opt, const char *arg);

/* Call before the first sample of each trace. Relative times count from @start. */
void filter_begin(struct filter *filter, u64 start);
/* Cuts a wait down to its periods within --time, if it has any there. */
void filter_trim(const struct filter *filter, struct sample *sample);
bool filter_passes(struct filter *filter, const struct sample *sample);
void filter_free(struct filter *filter);

static inline bool filter_has_times(const struct filter *filter)
{
	return filter->from.given || filter->until.given;
}

/* What --time means on the clock of the current trace. *@until is the first time after it. */
void filter_times(const struct filter *filter, u64 *from, u64 *until);
bool filter_passes_time(const struct filter *filter, u64 time);

#endif /* SYSPROF_TRACE_FILTER_H */
