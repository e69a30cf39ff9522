// SPDX-License-Identifier: GPL-2.0
/*
 * Turns a tick into a sample, and accounts for what becomes of it.
 *
 * All of this runs in the timer interrupt: it must not sleep, fault, allocate
 * or wait for a lock.
 */
#include <linux/pid.h>
#include <linux/ptrace.h>

#include "sampler.h"
#include "walk.h"

/* Users decide how deep cgroups nest, so the filter looks no further down. */
#define MAX_CGROUP_LEVEL	32

static bool outside_cgroup(unsigned long id)
{
#ifdef CONFIG_CGROUPS
	struct cgroup *cgroup;

	guard(rcu)();
	cgroup = task_dfl_cgroup(current);
	for (int level = min(cgroup->level, MAX_CGROUP_LEVEL); level >= 0; level--)
		if (cgroup_ino(cgroup->ancestors[level]) == id)
			return false;
#endif
	return true;
}

static __always_inline void describe_thread(struct sysprof_thread *thread)
{
	/* A task that has been reaped runs on for a moment, without its PIDs. */
	struct pid *tgid = task_tgid(current);

	thread->cgroup = sysprof_current_cgroup();
	memcpy(thread->comm, current->comm, sizeof(thread->comm));
	thread->tid = current->pid;
	thread->tgid = current->tgid;
	thread->ns_tgid = tgid ? tgid->numbers[tgid->level].nr : current->tgid;
}

static enum sysprof_count sample_mode(const struct sysprof_sample *sample)
{
	bool kernel = sample->kernel.stop != UNWIND_OK;

	if (sample->flags & SYSPROF_SOFTIRQ)
		return SYSPROF_IN_SOFTIRQ;
	if (sample->flags & SYSPROF_GUEST)
		return kernel ? SYSPROF_IN_GUEST_KERNEL : SYSPROF_IN_GUEST_USER;
	return kernel ? SYSPROF_IN_KERNEL : SYSPROF_IN_USER;
}

static __always_inline void deliver(struct sysprof_sampler *sampler, struct sysprof_sample *sample)
{
	struct sysprof_stats *stats = &sampler->stats;
	enum unwind_stop kernel, user;
	bool lost = !sysprof_emit(sampler, sample);

	if (IS_ENABLED(CONFIG_SYSPROF_GUEST) && unlikely(sample->flags & SYSPROF_GUEST))
		sysprof_count_guest(sampler, sample, lost);
	if (unlikely(lost)) {
		stats->counts[SYSPROF_LOST]++;
		return;
	}

	kernel = sample->kernel.stop;
	user = sample->user.stack.stop;
	stats->counts[SYSPROF_SAMPLES]++;
	stats->counts[sample_mode(sample)]++;
	stats->stops[kernel > UNWIND_ROOT || !user ? kernel : user]++;
	if (sample->flags & SYSPROF_DEFERRED)
		stats->counts[SYSPROF_WAS_DEFERRED]++;
	if (user && !(sample->flags & SYSPROF_GUEST)) {
		stats->counts[SYSPROF_USER_STACKS]++;
		stats->counts[SYSPROF_USER_STACKS_WHOLE] += user == UNWIND_ROOT;
	}
}

/**
 * sysprof_deliver - emit a finished sample, and count it
 * @sampler: this CPU's, which took the sample
 * @sample: the sample
 *
 * Context: Interrupts off, in a write section of @sampler->seq.
 */
void sysprof_deliver(struct sysprof_sampler *sampler, struct sysprof_sample *sample)
{
	deliver(sampler, sample);
}

/* In exec the registers and the address space may be of different programs. */
static bool has_user_stack(void)
{
	return current->mm && !current->in_execve &&
	       !(current->flags & (PF_KTHREAD | PF_USER_WORKER | PF_EXITING));
}

/* Returns false if the sample has been parked. */
static __always_inline bool add_user_stack(struct sysprof_sampler *sampler,
					   struct sysprof_sample *sample, unsigned int max_depth)
{
	const struct sysprof_settings *settings = &sampler->session->settings;
	struct sysprof_walk walk __uninitialized;

	sample->user.stack.frames = sampler->frames + sample->kernel.nr;
	if (!READ_ONCE(settings->packed))
		sample->user.places = sampler->frames + SYSPROF_MAX_DEPTH;
	walk.out = &sample->user;
	walk.max = max_depth - sample->kernel.nr;
	walk.by_frame_pointer = UNWIND_USER_FRAME_POINTER && !READ_ONCE(settings->eh_frame);
	walk.in_task = false;
	sysprof_walk_start(&walk, !sample->kernel.nr);
	if (!walk.max) {
		sample->user.stack.stop = UNWIND_DEPTH;
		return true;
	}

	/* Later ticks of a system call wait for the walk that the first one needs. */
	if (!sample->kernel.nr || !sysprof_walk_pending(sampler)) {
		sample->user.layout = sysprof_current_layout();
		if (likely(sysprof_walk_run(&walk)))
			return true;
	}
	if (sysprof_park(sampler, sample, &walk))
		return false;
	sysprof_walk_give_up(&walk, UNWIND_UNFINISHED);
	return true;
}

/**
 * sysprof_take_sample - sample what a tick interrupted
 * @sampler: this CPU's
 * @regs: the interrupted registers
 *
 * Context: Hard interrupt, in a write section of @sampler->seq.
 */
void sysprof_take_sample(struct sysprof_sampler *sampler, struct pt_regs *regs)
{
	const struct sysprof_settings *settings = &sampler->session->settings;
	unsigned int max_depth = READ_ONCE(settings->max_depth);
	unsigned long cgroup = READ_ONCE(settings->cgroup);
	bool softirq = __this_cpu_read(sysprof_in_irq_exit);
	u64 *counts = sampler->stats.counts;
	struct sysprof_sample sample __uninitialized;

	if (unlikely(!regs)) {
		counts[SYSPROF_MISSED]++;
		return;
	}
	if (is_idle_task(current)) {
		softirq = in_serving_softirq();
		if (!softirq) {
			counts[SYSPROF_IDLE]++;
			return;
		}
	}
	if (sysprof_filtered(sampler, softirq) || (cgroup && (softirq || outside_cgroup(cgroup)))) {
		counts[SYSPROF_FILTERED]++;
		return;
	}

	sample.kernel = (struct sysprof_stack){ .frames = sampler->frames };
	sample.user.stack = (struct sysprof_stack){};
	sample.user.places = NULL;
	sample.user.limit = 0;
	sample.user.layout = NULL;
	if (IS_ENABLED(CONFIG_SYSPROF_GUEST) && unlikely(current->flags & PF_VCPU) && !softirq &&
	    sysprof_sample_guest(sampler, &sample, max_depth)) {
		sample.flags = SYSPROF_GUEST;
		describe_thread(&sample.thread);
		sysprof_deliver(sampler, &sample);
		return;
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
		describe_thread(&sample.thread);
		if (has_user_stack() && !add_user_stack(sampler, &sample, max_depth))
			return;
	}
	deliver(sampler, &sample);
}
