/* SPDX-License-Identifier: GPL-2.0 */
/* Walks that an interrupt cannot finish. */
#ifndef _SYSPROF_DEFER_H
#define _SYSPROF_DEFER_H

#include "state.h"

struct sysprof_request;

/* These may sleep: */
int sysprof_defer_init_cpu(int cpu);
void sysprof_defer_exit(void);
bool sysprof_hurry(struct sysprof_sampler *sampler, int cpu);

/* These are for the sampler's CPU, with interrupts off: */
bool sysprof_in_overhead(struct pt_regs *regs);
struct sysprof_request *sysprof_find_request(struct sysprof_sampler *sampler,
					     struct task_struct *task);
bool sysprof_defer(struct sysprof_sampler *sampler, struct sysprof_request *request,
		   const struct sysprof_sample *sample, struct pt_regs *regs, ktime_t now);
void sysprof_wake_worker(struct sysprof_sampler *sampler, ktime_t now);
bool sysprof_defer_crowded(struct sysprof_sampler *sampler);
bool sysprof_flush_one(struct sysprof_sampler *sampler);

#endif /* _SYSPROF_DEFER_H */
