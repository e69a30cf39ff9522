/* SPDX-License-Identifier: GPL-2.0 */
/* From a tick to a sample. */
#ifndef _SYSPROF_SAMPLER_H
#define _SYSPROF_SAMPLER_H

#include "state.h"

void sysprof_take_sample(struct sysprof_sampler *sampler, struct pt_regs *regs, ktime_t now);

#endif /* _SYSPROF_SAMPLER_H */
