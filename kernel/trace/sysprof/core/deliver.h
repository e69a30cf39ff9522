/* SPDX-License-Identifier: GPL-2.0 */
/* The last step of every sample. */
#ifndef _SYSPROF_DELIVER_H
#define _SYSPROF_DELIVER_H

#include "state.h"

static inline enum sysprof_count sysprof_sample_kind(const struct sysprof_sample *sample)
{
	bool kernel = sample->kernel.stop != SYSPROF_OK;

	if (sample->flags & SYSPROF_BLOCKED)
		return SYSPROF_BLOCKED_SAMPLES;
	if (sample->flags & SYSPROF_RUNNABLE)
		return SYSPROF_RUNNABLE_SAMPLES;
	if (sample->flags & SYSPROF_SOFTIRQ)
		return SYSPROF_IN_SOFTIRQ;
	if (sample->flags & SYSPROF_GUEST)
		return kernel ? SYSPROF_IN_GUEST_KERNEL : SYSPROF_IN_GUEST_USER;
	return kernel ? SYSPROF_IN_KERNEL : SYSPROF_IN_USER;
}

/**
 * sysprof_deliver - write a finished sample, and count it
 * @sampler: this CPU's, which took the sample
 * @sample: the sample
 *
 * Context: Interrupts off, in a write section of @sampler->seq.
 */
static __always_inline void sysprof_deliver(struct sysprof_sampler *sampler,
					    struct sysprof_sample *sample)
{
	struct sysprof_stats *stats = &sampler->stats;
	bool lost = !sampler->ops->write_sample(sampler, sample);
	enum sysprof_stop kernel = sample->kernel.stop, user = sample->user.stack.stop;

	if (IS_ENABLED(CONFIG_SYSPROF_GUEST) && unlikely(sample->flags & SYSPROF_GUEST))
		sysprof_count_guest(stats, sampler->session->vms, sample, lost);
	if (unlikely(lost)) {
		if (sample->flags & SYSPROF_WAITING)
			stats->counts[SYSPROF_WAITS_LOST] += sample->weight;
		else
			stats->counts[SYSPROF_LOST]++;
		return;
	}

	stats->counts[sysprof_sample_kind(sample)]++;
	if (!(sample->flags & SYSPROF_WAITING)) {
		stats->counts[SYSPROF_SAMPLES]++;
		stats->stops[kernel > SYSPROF_ROOT || !user ? kernel : user]++;
	}
	if (sample->flags & SYSPROF_DEFERRED)
		stats->counts[SYSPROF_WAS_DEFERRED]++;
	if (user && !(sample->flags & SYSPROF_GUEST)) {
		stats->counts[SYSPROF_USER_STACKS]++;
		stats->counts[SYSPROF_USER_STACKS_WHOLE] += user == SYSPROF_ROOT;
	}
}

#endif /* _SYSPROF_DELIVER_H */
