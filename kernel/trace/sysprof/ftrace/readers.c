// SPDX-License-Identifier: GPL-2.0
/* Keeps a reader of the pipes from bending the profile that it reads. */
#include <linux/delay.h>

#include "tracer.h"

#define BATCH_MS	20
/* A reader of text is slow, and takes whatever there is, so a backlog shows early. */
#define TEXT_LAG_PERCENT	12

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

/**
 * sysprof_measure_buffer - work out how full this CPU's buffer may be before its reader lags
 * @emitter: this CPU's
 *
 * Context: Interrupts off.
 */
void sysprof_measure_buffer(struct sysprof_emitter *emitter)
{
	struct trace_array *tr = emitter->tr;
	unsigned int percent = TEXT_LAG_PERCENT;

	/* A reader of raw pages is not even woken before that. */
	if (!READ_ONCE(tr->sysprof->nr_pipes))
		percent = max_t(unsigned int, percent, READ_ONCE(tr->buffer_percent));
	emitter->nr_pages = DIV_ROUND_UP(ring_buffer_size(emitter->buffer, smp_processor_id()),
					 ring_buffer_subbuf_size_get(emitter->buffer));
	emitter->lag_pages = mult_frac(emitter->nr_pages, percent, 100) + 2;
}

/**
 * sysprof_reader_stride - say how far to thin the ticks, for a reader to keep up
 * @sampler: this CPU's
 *
 * A buffer that overflows loses whatever happens just then, and thinning loses
 * nothing but precision. Without a reader, the buffer is meant to wrap.
 *
 * Context: Interrupts off.
 * Return: One tick in so many is to be taken. It doubles as the buffer fills.
 */
u32 sysprof_reader_stride(struct sysprof_sampler *sampler)
{
	const struct sysprof_emitter *emitter = sampler->emitter;
	size_t unread;

	if (!READ_ONCE(emitter->tr->trace_ref))
		return 1;
	unread = ring_buffer_nr_dirty_pages(emitter->tr->array_buffer.buffer, smp_processor_id());
	unread = min_t(size_t, unread, emitter->nr_pages);
	if (likely(unread <= emitter->lag_pages))
		return 1;
	return 1 << DIV_ROUND_UP(ilog2(SYSPROF_MAX_STRIDE) * (unread - emitter->lag_pages),
				 emitter->nr_pages - emitter->lag_pages);
}
