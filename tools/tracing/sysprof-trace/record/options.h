/* SPDX-License-Identifier: GPL-2.0 */
/* The command-line options that say what to sample. */
#ifndef SYSPROF_TRACE_RECORD_OPTIONS_H
#define SYSPROF_TRACE_RECORD_OPTIONS_H

#include <getopt.h>

#include "util/ranges.h"

#define MAX_TARGET_PIDS	256

/* What to sample. All zero is the whole machine, with the tracer's defaults. */
struct record_options {
	int		pids[MAX_TARGET_PIDS];
	unsigned int	nr_pids;
	struct ranges	cpus;
	const char	*cgroup;
	char		**command;	/* ends in NULL; set by the caller */
	bool		all;		/* the whole machine, even with a command */
	bool		frame_pointers;
	const char	*mode;		/* as sysprof_mode takes it */
	u64		duration;	/* nanoseconds */
	unsigned int	period;
	unsigned int	depth;
	unsigned int	buffer_kb;
	const char	*guest_depth;	/* checked, and as the tracer takes them */
	const char	*guest_vm;
};

enum {
	OPT_CGROUP = 0x1100,
	OPT_PERIOD,
	OPT_DEPTH,
	OPT_BUFFER,
	OPT_FRAME_POINTERS,
	OPT_GUEST_DEPTH,
	OPT_GUEST_VM,
	OPT_WALL,
	OPT_OFF_CPU,
};

/* For a command's getopt_long(). */
#define RECORD_SHORT_OPTIONS	"ap:C:d:F:"
extern const struct option record_long_options[];

/* Their lines of --help. */
extern const char record_options_help[];

/* As with perf, a command beside another choice only says for how long. */
static inline bool record_follows_command(const struct record_options *options)
{
	return options->command && !options->all && !options->nr_pids && !options->cgroup &&
	       !options->cpus.nr;
}

/* Takes a result of getopt_long(): 1 if it was one of these, 0 if not, -1 if it is bad. */
int record_option(struct record_options *options, int opt, const char *arg);

#endif /* SYSPROF_TRACE_RECORD_OPTIONS_H */
