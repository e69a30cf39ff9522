// SPDX-License-Identifier: GPL-2.0
/*
 * Ticks that interrupt a guest. Its stacks are walked in the interrupt, which
 * takes no fault, so nothing is ever pending for a VM that goes away.
 */
#include <linux/export.h>
#include <linux/sysprof_guest.h>

#include "guest.h"

static sysprof_vcpu_fn hypervisor __read_mostly;

void sysprof_set_hypervisor(sysprof_vcpu_fn fn)
{
	WRITE_ONCE(hypervisor, fn);
	if (!fn)
		synchronize_rcu();
}
EXPORT_SYMBOL_GPL(sysprof_set_hypervisor);

static void cut_to_depth(struct sysprof_guest_stacks *stacks, unsigned int depth)
{
	if (stacks->nr[0] > depth) {
		stacks->nr[0] = depth;
		stacks->stop[0] = SYSPROF_DEPTH;
		stacks->nr[1] = 0;
		stacks->stop[1] = SYSPROF_OK;
	} else if (stacks->nr[0] + stacks->nr[1] > depth) {
		stacks->nr[1] = depth - stacks->nr[0];
		stacks->stop[1] = SYSPROF_DEPTH;
	}
}

/**
 * sysprof_sample_guest - fill in the stacks of the guest that a tick interrupted
 * @sampler: this CPU's
 * @sample: with no stacks yet
 * @max_depth: the limit for any sample
 *
 * Context: Hard interrupt.
 * Return: False if there is no such guest, or it was not chosen.
 */
bool sysprof_sample_guest(struct sysprof_sampler *sampler, struct sysprof_sample *sample,
			  unsigned int max_depth)
{
	const struct sysprof_settings *settings = &sampler->session->settings;
	unsigned int depth = min_t(unsigned int, max_depth, READ_ONCE(settings->guest_depth));
	struct sysprof_guest_stacks stacks = {
		.frames	= sampler->frames,
		.max	= max_t(unsigned int, depth, SYSPROF_GUEST_LONG_CHAIN),
	};
	unsigned long chosen = READ_ONCE(settings->guest_vm);
	sysprof_vcpu_fn describe = READ_ONCE(hypervisor);
	struct sysprof_vcpu vcpu;
	unsigned int i;

	if (!describe || !depth || (chosen && chosen != current->tgid) || !describe(&vcpu))
		return false;
	if (vcpu.hidden)
		stacks.stop[0] = SYSPROF_PROTECTED;
	else
		sysprof_arch_walk_guest(&vcpu, &stacks);
	cut_to_depth(&stacks, depth);

	sample->guest = (struct sysprof_guest){ current->tgid, vcpu.id, stacks.root };
	sample->kernel = (struct sysprof_stack){ stacks.frames, stacks.nr[0], stacks.stop[0] };
	sample->user.stack = (struct sysprof_stack){
		stacks.frames + stacks.nr[0], stacks.nr[1], stacks.stop[1]
	};
	for (i = 0; i < stacks.nr[1]; i++)
		sample->user.limit |= sample->user.stack.frames[i];
	sample->user.limit++;
	return true;
}
