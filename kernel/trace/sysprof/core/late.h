/* SPDX-License-Identifier: GPL-2.0 */
/* Samples with no user stack, whose kernel stack is walked late from a copy. */
#ifndef _SYSPROF_LATE_H
#define _SYSPROF_LATE_H

#include <linux/sysprof.h>

#include "pool.h"

/**
 * struct sysprof_late - one sampler's such samples
 * @queue: the samples
 * @work: finishes them
 * @sampler: who took them
 * @cpu: its CPU
 */
struct sysprof_late {
	struct sysprof_queue	queue;
	struct work_struct	work;
	struct sysprof_sampler	*sampler;
	int			cpu;
};

int sysprof_late_create(struct sysprof_sampler *sampler, int cpu);
void sysprof_late_destroy(struct sysprof_sampler *sampler);

/* These are for the sampler's CPU, with interrupts off. */
bool sysprof_late_add(struct sysprof_sampler *sampler, const struct sysprof_sample *sample);
bool sysprof_late_flush_one(struct sysprof_sampler *sampler);

static inline bool sysprof_late_pending(const struct sysprof_sampler *sampler)
{
	return SYSPROF_COPIES_STACKS && sampler->late->queue.size;
}

#endif /* _SYSPROF_LATE_H */
