// SPDX-License-Identifier: GPL-2.0
/*
 * Every entry wakes a reader that waits on a pipe, and a module has no say in that.
 * Such a reader would pay for a wake-up with each sample, and do its work just after
 * each tick, where no tick falls. So while there is one, samples are held back, and
 * written together by a clock of their own.
 */
#include "../output/packed.h"
#include "batch.h"

/**
 * sysprof_batch_flush - write the entries that are held back
 * @batch: this CPU's
 *
 * Context: Interrupts off.
 */
void sysprof_batch_flush(struct sysprof_batch *batch)
{
	const unsigned long *word = batch->words, *end = word + batch->used;

	for (; word < end; word += 1 + DIV_ROUND_UP(*word, sizeof(*word)))
		/* Writing directly again, the next sample finds out why, and is counted. */
		if (ring_buffer_write(batch->ring, *word, (void *)(word + 1)))
			batch->wanted = false;
	batch->used = 0;
}

/* No entry is bigger than a page, so there is always room after a flush. */
void *sysprof_batch_reserve(struct sysprof_batch *batch, size_t size)
{
	unsigned int words = 1 + DIV_ROUND_UP(size, sizeof(long));
	unsigned long *word;

	if (batch->used + words > ARRAY_SIZE(batch->words))
		sysprof_batch_flush(batch);
	word = batch->words + batch->used;
	batch->used += words;
	*word = size;
	return word + 1;
}

static void batch_timer_fn(struct timer_list *timer)
{
	struct sysprof_batch *batch = container_of(timer, struct sysprof_batch, timer);

	guard(irqsave)();
	/* The timer of a CPU that went offline has moved, and that CPU has flushed. */
	if (batch->cpu != smp_processor_id() || !batch->used)
		return;
	/* The last batch is still there, so nobody waits for this one. */
	if (ring_buffer_entries_cpu(batch->ring, batch->cpu))
		batch->wanted = false;
	sysprof_batch_flush(batch);
}

/**
 * sysprof_batch_add - hold back a sample, and whatever is needed to explain it
 * @batch: this CPU's
 * @writer: likewise
 * @sample: the sample
 *
 * Context: Interrupts off.
 */
void sysprof_batch_add(struct sysprof_batch *batch, struct sysprof_writer *writer,
		       struct sysprof_sample *sample)
{
	unsigned long interval = msecs_to_jiffies(SYSPROF_BATCH_MS);
	unsigned int flags = sample->flags;

	/* All CPUs choose the same moments. */
	if (!timer_pending(&batch->timer))
		mod_timer(&batch->timer, roundup(jiffies + 1, interval));
	/* The entry's own time will be that of the batch. */
	if (!(flags & SYSPROF_DEFERRED))
		sample->time = ring_buffer_time_stamp(writer->buffer);
	sample->flags |= SYSPROF_DEFERRED;
	batch->ring = writer->buffer;
	writer->batch = batch;
	sysprof_write_sample(writer, sample);
	writer->batch = NULL;
	sample->flags = flags;
}

void sysprof_batch_init(struct sysprof_batch *batch, int cpu)
{
	timer_setup(&batch->timer, batch_timer_fn, TIMER_PINNED);
	batch->cpu = cpu;
}

void sysprof_batch_destroy(struct sysprof_batch *batch)
{
	timer_shutdown_sync(&batch->timer);
}
