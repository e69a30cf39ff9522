// SPDX-License-Identifier: GPL-2.0
/* Keeps a reader of the pipes from bending the profile that it reads. */
#include <linux/delay.h>

#include "../../trace.h"
#include "../output/writer.h"
#include "instance.h"
#include "readers.h"

/* With tracing off, ftrace ends a reader that has read something, and has others wait. */
static bool batch_is_coming(struct trace_iterator *iter)
{
	return trace_empty(iter) && tracer_tracing_is_on(iter->tr);
}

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
	while (!(file->f_flags & O_NONBLOCK) && batch_is_coming(iter)) {
		mutex_unlock(&iter->mutex);
		msleep_interruptible(SYSPROF_BATCH_MS);
		mutex_lock(&iter->mutex);
		if (signal_pending(current))
			return -ERESTARTSYS;
	}
	return 0;
}

/**
 * sysprof_wait_for_pages - the same for a blocking reader of trace_pipe_raw
 * @iter: the reader's, which keeps the instance's tracer from being changed
 *
 * It also gets a sub-buffer for each batch, and not one for each sample.
 *
 * Context: Process. May sleep.
 * Return: 0, or -ERESTARTSYS.
 */
int sysprof_wait_for_pages(struct trace_iterator *iter)
{
	const struct sysprof_instance *instance = READ_ONCE(iter->tr->sysprof);

	if (!instance || !READ_ONCE(instance->session.samplers) || iter->snapshot)
		return 0;
	while (!READ_ONCE(iter->closed) && batch_is_coming(iter)) {
		msleep_interruptible(SYSPROF_BATCH_MS);
		if (signal_pending(current))
			return -ERESTARTSYS;
	}
	return 0;
}
