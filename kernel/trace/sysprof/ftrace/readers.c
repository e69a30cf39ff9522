// SPDX-License-Identifier: GPL-2.0
/* Keeps a reader of the pipes from bending the profile that it reads. */
#include <linux/delay.h>

#include "../../trace.h"
#include "readers.h"

#define BATCH_MS	20

/**
 * sysprof_wait_for_batch - let a reader of trace_pipe sleep until there is work
 * @iter: the reader's
 * @file: its file
 *
 * Woken by each sample, a reader would do its work just after each tick, where no
 * tick falls, and its time would go to whatever runs next. So it is woken by a
 * clock of its own.
 *
 * Context: Process, with @iter->mutex held, which is dropped to sleep.
 * Return: 0, or -ERESTARTSYS.
 */
int sysprof_wait_for_batch(struct trace_iterator *iter, struct file *file)
{
	/* With tracing off, ftrace ends a reader that has read something, and has others wait. */
	while (!(file->f_flags & O_NONBLOCK) && trace_empty(iter) &&
	       tracer_tracing_is_on(iter->tr)) {
		mutex_unlock(&iter->mutex);
		msleep_interruptible(BATCH_MS);
		mutex_lock(&iter->mutex);
		if (signal_pending(current))
			return -ERESTARTSYS;
	}
	return 0;
}
