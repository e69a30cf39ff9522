/* SPDX-License-Identifier: GPL-2.0 */
/* Samples of KVM guests. */
#ifndef _SYSPROF_GUEST_H
#define _SYSPROF_GUEST_H

#include "state.h"

bool sysprof_sample_guest(struct sysprof_sampler *sampler, struct sysprof_sample *sample,
			  unsigned int max_depth);

#endif /* _SYSPROF_GUEST_H */
