/* SPDX-License-Identifier: GPL-2.0 */
/* Samples that wait for their user stack. */
#ifndef _SYSPROF_PARK_H
#define _SYSPROF_PARK_H

#include "sampler.h"

/**
 * struct sysprof_parked - the samples that one task has parked with one sampler
 * @samples: oldest first
 * @size: the bytes of the pool that they take
 */
struct sysprof_parked {
	struct list_head	samples;
	unsigned int		size;
};

int sysprof_pool_create(struct sysprof_sampler *sampler, int cpu);
void sysprof_pool_destroy(struct sysprof_sampler *sampler);

/* These are for the sampler's CPU, with interrupts off. */
bool sysprof_pool_low(struct sysprof_sampler *sampler);
bool sysprof_park(struct sysprof_sampler *sampler, struct sysprof_parked *parked,
		  const struct sysprof_sample *sample, unsigned int max_user);
void sysprof_unpark(struct sysprof_sampler *sampler, struct sysprof_parked *parked,
		    struct task_struct *task, const struct sysprof_user_stack *user);

#endif /* _SYSPROF_PARK_H */
