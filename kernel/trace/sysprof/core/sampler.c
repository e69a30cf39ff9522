// SPDX-License-Identifier: GPL-2.0
/*
 * Turns a tick into a sample, and accounts for what becomes of it.
 *
 * All of this runs in the timer interrupt: it must not sleep, fault, allocate
 * or wait for a lock.
 */
#include <linux/ptrace.h>
#include <linux/sysprof.h>

#include <asm/irq_regs.h>

#include "../unwind/walk.h"
#include "defer.h"
#include "deliver.h"
#include "guest.h"
#include "hooks.h"
#include "late.h"
#include "sampler.h"
#include "task.h"
#include "wait_sample.h"

/* Thins the samples that need a new deferred walk. Returns false if this one is skipped. */
static bool may_defer(struct sysprof_sampler *sampler, struct sysprof_request *request,
		      struct sysprof_sample *sample, ktime_t now)
{
	/* Sharing a walk that is pending anyway costs nothing. */
	if (!request)
		sample->weight = sysprof_choose_walk(&sampler->throttle, now, sampler->period,
						     sample->weight);
	if (!sample->weight)
		sampler->stats.counts[SYSPROF_THROTTLED]++;
	return sample->weight;
}

/* Keeps a copy of the kernel stack. Returns false if the sample has been deferred or skipped. */
static noinline bool defer_kernel_stack(struct sysprof_sampler *sampler,
					struct sysprof_sample *sample, struct pt_regs *regs,
					ktime_t now)
{
	bool softirq = sample->flags & SYSPROF_SOFTIRQ;
	bool has_user = !softirq && sysprof_has_user_stack(current);
	struct sysprof_request *request = has_user ? sysprof_find_request(sampler, current) : NULL;
	struct sysprof_stack *kernel = &sample->kernel;

	if (!may_defer(sampler, request, sample, now))
		return false;
	if (SYSPROF_COPIES_STACKS)
		kernel->nr = sysprof_arch_copy_stack(regs, softirq, kernel->frames,
						     2 * SYSPROF_MAX_DEPTH);
	sample->flags |= SYSPROF_STACK_COPIED;
	if (has_user ? sysprof_defer(sampler, request, sample, regs, now) :
		       sysprof_late_add(sampler, sample))
		return false;

	sample->flags &= ~SYSPROF_STACK_COPIED;
	kernel->frames[0] = instruction_pointer(regs);
	kernel->nr = 1;
	if (has_user)
		sample->user.stack.stop = SYSPROF_UNFINISHED;
	return true;
}

/* Returns false if the sample has been deferred or skipped. */
static noinline bool defer_sample(struct sysprof_sampler *sampler, struct sysprof_request *request,
				  struct sysprof_sample *sample, struct sysprof_walk *walk,
				  ktime_t now)
{
	if (!may_defer(sampler, request, sample, now))
		return false;
	if (sysprof_defer(sampler, request, sample, get_irq_regs(), now))
		return false;
	sysprof_walk_give_up(walk, SYSPROF_UNFINISHED);
	sample->flags |= sysprof_list_flag(&sample->user);
	return true;
}

static __always_inline int search_budget(struct sysprof_sampler *sampler,
					 const struct sysprof_sample *sample, ktime_t now)
{
	/* The walk of the kernel stack may have used up this tick's time for searches. */
	if (SYSPROF_COPIES_STACKS && sample->kernel.nr)
		return 0;
	return sysprof_may_search(&sampler->throttle, now) ? SYSPROF_TICK_BUDGET : 0;
}

/* Returns false if the sample is not to be delivered now. */
static __always_inline bool add_user_stack(struct sysprof_sampler *sampler,
					   struct sysprof_sample *sample, unsigned int max_depth,
					   ktime_t now)
{
	const struct sysprof_settings *settings = &sampler->session->settings;
	struct sysprof_user_stack *user = &sample->user;
	struct sysprof_walk walk __uninitialized;
	struct sysprof_request *request = NULL;

	user->stack.frames = sampler->frames + sample->kernel.nr;
	if (READ_ONCE(settings->frame_places))
		user->places = sampler->frames + SYSPROF_MAX_DEPTH;
	user->list.frames = sampler->listed;
	walk.out = user;
	walk.task = current;
	walk.max = max_depth - sample->kernel.nr;
	walk.by_frame_pointer = SYSPROF_FRAME_POINTER && !READ_ONCE(settings->eh_frame);
	walk.in_task = false;
	walk.regs_final = false;
	sysprof_first_frame(&walk.state, current, task_pt_regs(current), !sample->kernel.nr);
	sysprof_walk_start(&walk, search_budget(sampler, sample, now));
	if (!walk.max) {
		user->stack.stop = SYSPROF_DEPTH;
		return true;
	}

	/* Later ticks of a system call wait for the walk that the first one needs. */
	if (sample->kernel.nr)
		request = sysprof_find_request(sampler, current);
	if (!request) {
		user->layout = sysprof_current_layout();
		for (unsigned int i = 0; i < sysprof_slot_words(user->layout); i++)
			user->touched[i] = 0;
		if (likely(sysprof_walk_run(&walk))) {
			sample->flags |= sysprof_list_flag(user);
			return true;
		}
	}
	return defer_sample(sampler, request, sample, &walk, now);
}

/* Returns false if the tick yields no sample of running code. Sets @softirq otherwise. */
static __always_inline bool tick_wanted(struct sysprof_sampler *sampler, struct pt_regs *regs,
					ktime_t now, bool *softirq)
{
	enum sysprof_mode mode = sampler->session->mode;
	u64 *counts = sampler->stats.counts;
	u32 weight = sampler->weight;
	bool overhead = false;

	if (unlikely(!regs)) {
		counts[SYSPROF_MISSED] += weight;
		return false;
	}
	if (user_mode(regs)) {
		*softirq = false;
	} else if (is_idle_task(current)) {
		*softirq = in_serving_softirq();
		if (!*softirq) {
			counts[SYSPROF_IDLE] += weight;
			return false;
		}
	} else {
		*softirq = sysprof_serving_irq_exit(regs);
		overhead = !*softirq && sysprof_in_overhead(regs);
		if (mode != SYSPROF_MODE_CPU && (*softirq || overhead))
			sysprof_sample_displaced(sampler, regs, weight, now);
	}

	if (mode == SYSPROF_MODE_OFF_CPU ||
	    !sysprof_task_wanted(sampler, *softirq ? NULL : current)) {
		counts[SYSPROF_FILTERED] += weight;
		return false;
	}
	if (unlikely(overhead)) {
		counts[SYSPROF_FILTERED] += weight;
		counts[SYSPROF_OVERHEAD] += weight;
		sampler->ops->write_overhead(sampler, weight);
		return false;
	}
	return true;
}

/**
 * sysprof_take_sample - sample what a tick interrupted
 * @sampler: this CPU's
 * @regs: the interrupted registers
 * @now: the time
 *
 * Context: Hard interrupt, in a write section of @sampler->seq.
 */
void sysprof_take_sample(struct sysprof_sampler *sampler, struct pt_regs *regs, ktime_t now)
{
	unsigned int max_depth = READ_ONCE(sampler->session->settings.max_depth);
	struct sysprof_sample sample __uninitialized;
	bool softirq;

	if (!tick_wanted(sampler, regs, now, &softirq))
		return;
	sample.task = current;
	sample.weight = sampler->weight;
	if (unlikely(sample.weight > 1))
		sampler->stats.counts[SYSPROF_THROTTLED] += sample.weight - 1;

	sample.kernel = (struct sysprof_stack){ .frames = sampler->frames };
	sample.user.stack = (struct sysprof_stack){};
	sample.user.places = NULL;
	sample.user.limit = 0;
	sample.user.layout = NULL;
	if (IS_ENABLED(CONFIG_SYSPROF_GUEST) && unlikely(current->flags & PF_VCPU) && !softirq &&
	    sysprof_sample_guest(sampler, &sample, max_depth)) {
		sample.flags = SYSPROF_GUEST;
		sysprof_describe_thread(&sample.thread, current);
		goto deliver;
	}
	if (!user_mode(regs)) {
		sample.kernel.nr = max_depth;
		sample.kernel.stop = sysprof_arch_walk_kernel(regs, softirq, sample.kernel.frames,
							      &sample.kernel.nr);
	}

	if (softirq) {
		sample.flags = SYSPROF_SOFTIRQ;
		sample.thread = (struct sysprof_thread){};
	} else {
		sample.flags = 0;
		sysprof_describe_thread(&sample.thread, current);
	}
	if (SYSPROF_COPIES_STACKS && unlikely(sample.kernel.stop == SYSPROF_BUDGET)) {
		if (!defer_kernel_stack(sampler, &sample, regs, now))
			return;
	} else if (!softirq && sysprof_has_user_stack(current)) {
		if (!add_user_stack(sampler, &sample, max_depth, now))
			return;
	}
deliver:
	sysprof_deliver(sampler, &sample);
}
