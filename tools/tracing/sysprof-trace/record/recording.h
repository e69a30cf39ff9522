/* SPDX-License-Identifier: GPL-2.0 */
/* A live recording, in a trace instance of its own. */
#ifndef SYSPROF_TRACE_RECORDING_H
#define SYSPROF_TRACE_RECORDING_H

#include "input/source.h"
#include "util/ranges.h"

#define MAX_TARGET_PIDS	256
/* Soon enough to find the files of a short-lived container. */
#define RECORD_POLL_MS		250
/* A recorder that is killed loses no more than this of its capture. */
#define RECORD_FLUSH_INTERVAL	NSEC_PER_SEC

/* What to sample. All zero is the whole machine, with the tracer's defaults. */
struct record_options {
	int		pids[MAX_TARGET_PIDS];
	unsigned int	nr_pids;
	struct ranges	cpus;
	const char	*cgroup;
	char		**command;	/* ends in NULL; set by the caller */
	bool		all;		/* the whole machine, even with a command */
	bool		frame_pointers;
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
};

/* For a command's getopt_long(). */
#define RECORD_SHORT_OPTIONS	"ap:C:d:F:"
extern const struct option record_long_options[];

/* Their lines of --help. */
extern const char record_options_help[];

/* Takes a result of getopt_long(): 1 if it was one of these, 0 if not, -1 if it is bad. */
int record_option(struct record_options *options, int opt, const char *arg);

struct recording;

/*
 * Sets up the tracer, calls catch_interrupts(), raises our priority, and starts
 * the command if there is one. If it fails, *@status is what the tool should exit with.
 */
struct recording *recording_start(const struct record_options *options, struct source *source,
				  sample_fn fn, void *data, int *status);

/* Gives up sampling, because what it yields cannot be kept. A command runs on. */
void recording_fail(struct recording *recording);

/**
 * recording_poll - wait, then deliver the samples that have come in
 * @recording: the recording
 * @timeout_ms: the longest wait
 * @wake_fd: a descriptor whose input ends the wait, or -1
 *
 * source_totals() is up to date afterwards.
 *
 * Return: 1 to go on; 0 once the duration is over, the command or the chosen
 * processes have ended, or a signal has come; -1 on failure.
 */
int recording_poll(struct recording *recording, int timeout_ms, int wake_fd);

/* When the sampling began, as now() counts. */
u64 recording_start_time(const struct recording *recording);

/* What the tracer writes from @limit on is held back, until a later limit or recording_stop(). */
void recording_set_limit(struct recording *recording, u64 limit);

/* If the sampling has gone on past the limit, delivers all before it and returns true. */
bool recording_reach_limit(struct recording *recording);

/* Frees the recording's source, and goes on with another. It must have had a limit all along. */
void recording_replace_source(struct recording *recording, struct source *source);

/* Ends the sampling, as recording_stop() would, and returns when it ended. */
u64 recording_halt(struct recording *recording);

/**
 * recording_stop - deliver the last samples, remove the instance and free @recording
 * @recording: the recording
 *
 * Return: The command's exit status as a shell gives it, 0 if there was no
 * command, or -1 on failure.
 */
int recording_stop(struct recording *recording);

#endif /* SYSPROF_TRACE_RECORDING_H */
