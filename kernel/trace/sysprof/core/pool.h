/* SPDX-License-Identifier: GPL-2.0 */
/* Samples that wait for their user stack. */
#ifndef _SYSPROF_POOL_H
#define _SYSPROF_POOL_H

#include <linux/sysprof.h>

#include "state.h"

/**
 * struct sysprof_queue - the samples that one task has waiting in one pool
 * @samples: oldest first
 * @size: the bytes of the pool that they take
 */
struct sysprof_queue {
	struct list_head	samples;
	unsigned int		size;
};

int sysprof_pool_create(struct sysprof_sampler *sampler, int cpu);
void sysprof_pool_destroy(struct sysprof_sampler *sampler);

/* These are for the sampler's CPU, with interrupts off. */
bool sysprof_pool_low(struct sysprof_sampler *sampler);
bool sysprof_queue_add(struct sysprof_sampler *sampler, struct sysprof_queue *queue,
		       const struct sysprof_sample *sample, unsigned int max_user);
bool sysprof_queue_needs_rule(struct sysprof_sampler *sampler, struct sysprof_queue *queue,
			      struct sysprof_frame *frame);
void sysprof_queue_recover_regs(struct sysprof_queue *queue, struct sysprof_frame *frame);
void sysprof_queue_deliver(struct sysprof_sampler *sampler, struct sysprof_queue *queue,
			   struct task_struct *task, const struct sysprof_user_stack *user);

/* Provides what sysprof_queue_needs_rule() asked for, and returns the nanoseconds that took. */
static inline u64 sysprof_learn_rule(const struct sysprof_frame *frame)
{
	u64 start = ktime_get_ns();

	if (SYSPROF_COPIES_STACKS)
		sysprof_arch_learn_rule(frame);
	return ktime_get_ns() - start;
}

#endif /* _SYSPROF_POOL_H */
