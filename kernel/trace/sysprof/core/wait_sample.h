/* SPDX-License-Identifier: GPL-2.0 */
/* From a wait to its samples. */
#ifndef _SYSPROF_WAIT_SAMPLE_H
#define _SYSPROF_WAIT_SAMPLE_H

#include "state.h"

void sysprof_sample_wait(struct sysprof_sampler *sampler, struct task_struct *task, u32 blocked,
			 u32 runnable, ktime_t now);
void sysprof_sample_displaced(struct sysprof_sampler *sampler, struct pt_regs *regs, u32 weight,
			      ktime_t now);

#endif /* _SYSPROF_WAIT_SAMPLE_H */
