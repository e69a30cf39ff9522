/* SPDX-License-Identifier: GPL-2.0 */
/* A recording, in a trace instance of its own. */
#ifndef SYSPROF_TRACE_RECORDING_H
#define SYSPROF_TRACE_RECORDING_H

#include "input/source.h"
#include "record/options.h"
#include "record/spool.h"

/* The longest that a new file goes unheld, and the most that a killed recorder loses. */
#define RECORD_POLL_MS		100

struct recording;

/**
 * recording_start - set up the tracer, and start the command if there is one
 * @options: what to sample
 * @spool: where the pages wait to be named, which stays the caller's;
 *	or NULL, to have each sample named as soon as it is read
 * @source: names the samples, and keeps their totals
 * @fn: takes the named samples
 * @data: passed to @fn
 * @status: on failure, is set to what the tool should exit with
 *
 * Calls catch_interrupts(), and raises our priority until recording_stop().
 *
 * Return: The recording, or NULL.
 */
struct recording *recording_start(const struct record_options *options, struct spool *spool,
				  struct source *source, sample_fn fn, void *data, int *status);

/* Gives up sampling, because what it yields cannot be kept. A command runs on. */
void recording_fail(struct recording *recording);

/**
 * recording_poll - wait, then read the pages that have come in
 * @recording: the recording
 * @timeout_ms: the longest wait
 * @wake_fd: a descriptor whose input ends the wait, or -1
 *
 * Without a spool, their samples are delivered and source_totals() is brought up to date.
 *
 * Return: 1 to go on; 0 once sampling has stopped, because the duration is over, the
 * command or the chosen processes have ended, or a signal has come; -1 on failure.
 */
int recording_poll(struct recording *recording, int timeout_ms, int wake_fd);

/* When the sampling began, as now() counts. */
u64 recording_start_time(const struct recording *recording);
/* When it ended, or now if it has not. */
u64 recording_end_time(const struct recording *recording);

/* What the tracer writes from @limit on is left unread, until a later limit or the end. */
void recording_set_limit(struct recording *recording, u64 limit);

/* If the sampling has gone on past the limit, reads all before it and returns true. */
bool recording_reach_limit(struct recording *recording);

/* Delivers the samples of the current spool. Meanwhile, and from then on, pages go to @spool. */
int recording_replace_spool(struct recording *recording, struct spool *spool);

/* A recording that has a spool goes on with another source. The old one can then be freed. */
void recording_replace_source(struct recording *recording, struct source *source);

/**
 * recording_stop - remove the instance, wait for the command, and deliver the last samples
 * @recording: the recording, which is freed
 *
 * Return: The command's exit status as a shell gives it, 0 if there was no
 * command, or -1 on failure. The spool may not have been delivered then.
 */
int recording_stop(struct recording *recording);

#endif /* SYSPROF_TRACE_RECORDING_H */
