// SPDX-License-Identifier: GPL-2.0
/*
 * Turns a wait into samples. A waiting task's address space is not the current one,
 * so its user stack is always deferred.
 *
 * Most of this runs under the scheduler's locks: it must not wake anything either.
 */
#include <linux/sysprof.h>

#include "defer.h"
#include "deliver.h"
#include "overhead.h"
#include "task.h"
#include "wait_sample.h"

static void begin_sample(struct sysprof_sampler *sampler, struct sysprof_sample *sample,
			 struct task_struct *task)
{
	sample->task = task;
	sysprof_describe_thread(&sample->thread, task);
	sample->kernel = (struct sysprof_stack){ .frames = sampler->frames };
	sample->user.stack = (struct sysprof_stack){};
	sample->user.places = NULL;
	sample->user.limit = 0;
	sample->user.layout = NULL;
}

static void finish_sample(struct sysprof_sampler *sampler, struct sysprof_sample *sample,
			  struct pt_regs *regs, unsigned int state, u32 weight, ktime_t now)
{
	struct task_struct *task = sample->task;

	sample->flags = state;
	sample->weight = min(weight, SYSPROF_MAX_WEIGHT);
	sampler->stats.counts[SYSPROF_WAITS_LOST] += weight - sample->weight;
	if (sysprof_has_user_stack(task)) {
		if (sysprof_defer(sampler, sysprof_find_request(sampler, task), sample, regs, now))
			return;
		sample->user.stack.stop = SYSPROF_UNFINISHED;
	}
	sysprof_deliver(sampler, sample);
}

/**
 * sysprof_sample_wait - sample a task that is switched out
 * @sampler: this CPU's, which is ticking
 * @task: the task, which is wanted and cannot run meanwhile
 * @blocked: the periods for which it was blocked
 * @runnable: and those for which it then waited for a CPU
 * @now: the time
 *
 * Context: Interrupts off.
 */
void sysprof_sample_wait(struct sysprof_sampler *sampler, struct task_struct *task, u32 blocked,
			 u32 runnable, ktime_t now)
{
	struct sysprof_sample sample __uninitialized;
	bool overhead = sysprof_overhead_marked(task);
	ktime_t end;

	if (overhead && task->flags & PF_KTHREAD)
		return;

	raw_write_seqcount_begin(&sampler->seq);
	sampler->ops->prepare(sampler, now);
	begin_sample(sampler, &sample, task);
	/* The profiler's own functions do not belong in a program's stack. */
	if (!overhead) {
		sample.kernel.nr = READ_ONCE(sampler->session->settings.max_depth);
		sample.kernel.stop = sysprof_arch_walk_task(task, sample.kernel.frames,
							    &sample.kernel.nr);
	}
	if (blocked)
		finish_sample(sampler, &sample, NULL, SYSPROF_BLOCKED, blocked, now);
	if (runnable)
		finish_sample(sampler, &sample, NULL, SYSPROF_RUNNABLE, runnable, now);
	raw_write_seqcount_end(&sampler->seq);

	end = ktime_get();
	sysprof_charge_tick(&sampler->throttle, end, end - now);
}

/**
 * sysprof_sample_displaced - a tick found the current task's CPU at work for others
 * @sampler: this CPU's
 * @regs: the interrupted registers
 * @weight: the tick's
 * @now: the time
 *
 * To the task, softirq work and the profiler's own are time in which it could have run.
 *
 * Context: Hard interrupt, in a write section of @sampler->seq.
 */
void sysprof_sample_displaced(struct sysprof_sampler *sampler, struct pt_regs *regs, u32 weight,
			      ktime_t now)
{
	struct sysprof_sample sample __uninitialized;

	if (current->flags & PF_KTHREAD || !sysprof_task_wanted(sampler, current))
		return;
	begin_sample(sampler, &sample, current);
	finish_sample(sampler, &sample, regs, SYSPROF_RUNNABLE, weight, now);
}
