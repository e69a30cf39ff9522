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
	struct sysprof_guest_stacks stacks = {
		.frames	= sampler->frames,
		.max	= min_t(unsigned int, max_depth, READ_ONCE(settings->guest_depth)),
	};
	unsigned long chosen = READ_ONCE(settings->guest_vm);
	sysprof_vcpu_fn describe = READ_ONCE(hypervisor);
	struct sysprof_vcpu vcpu;
	unsigned int i;

	if (!describe || !stacks.max || (chosen && chosen != current->tgid) || !describe(&vcpu))
		return false;
	if (vcpu.hidden)
		stacks.stop[0] = SYSPROF_PROTECTED;
	else
		sysprof_arch_walk_guest(&vcpu, &stacks);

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
