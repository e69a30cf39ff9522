/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A process that runs the user's command on each finished file, one at a time,
 * and then removes the oldest files. The recorder never waits for it while sampling.
 */
#ifndef SYSPROF_TRACE_ROTATION_H
#define SYSPROF_TRACE_ROTATION_H

#include "record/series.h"

/**
 * struct rotation - see above
 * @series: the files
 * @command: shell text, to which a file's path is added as a last argument; or NULL
 * @keep: how many files stay once the command has run on them; earlier recordings' count
 */
struct rotation {
	const struct series	*series;
	const char		*command;
	u64			keep;

	/* private: */
	int			pid;
	int			queue;
	bool			is_behind;
};

/* Call before recording_start(), so that commands inherit nothing that it changes. */
int rotation_start(struct rotation *rotation);

/* Hands over the file that series_name() gives for @msec. */
void rotation_add(struct rotation *rotation, u64 msec);

/* Waits until all files have been dealt with. Fails if a signal cuts that short. */
int rotation_finish(struct rotation *rotation);

#endif /* SYSPROF_TRACE_ROTATION_H */
