/* SPDX-License-Identifier: GPL-2.0 */
/* The tick. */
#ifndef _SYSPROF_TIMER_H
#define _SYSPROF_TIMER_H

#include "state.h"

void sysprof_timer_init(struct sysprof_sampler *sampler);
void sysprof_timer_start(struct sysprof_sampler *sampler, int cpu, u64 period);
void sysprof_timer_cancel(struct sysprof_sampler *sampler, int cpu);
void sysprof_timer_close(struct sysprof_sampler *sampler, int cpu);

#endif /* _SYSPROF_TIMER_H */
