/* SPDX-License-Identifier: GPL-2.0 */
/* Entries that one CPU holds back from a reader. All but setup is with interrupts off. */
#ifndef _SYSPROF_BATCH_H
#define _SYSPROF_BATCH_H

#include <linux/timer.h>

#include "../output/writer.h"

/**
 * struct sysprof_batch - one CPU's entries that are not in the buffer yet
 * @timer: writes them
 * @ring: the buffer
 * @cpu: the CPU
 * @wanted: a reader waits for each entry, so samples are to be held back
 * @used: the words of @words that are taken
 * @words: for each entry, its size in bytes and then the entry
 */
struct sysprof_batch {
	struct timer_list	timer;
	struct trace_buffer	*ring;
	int			cpu;
	bool			wanted;
	unsigned int		used;
	unsigned long		words[2048];
};

void sysprof_batch_init(struct sysprof_batch *batch, int cpu);
void sysprof_batch_destroy(struct sysprof_batch *batch);
void sysprof_batch_add(struct sysprof_batch *batch, struct sysprof_writer *writer,
		       struct sysprof_sample *sample);
void sysprof_batch_flush(struct sysprof_batch *batch);

#endif /* _SYSPROF_BATCH_H */
