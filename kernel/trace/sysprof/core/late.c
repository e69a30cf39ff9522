// SPDX-License-Identifier: GPL-2.0
/*
 * Finishes the samples of softirqs and kernel threads that hold a copy of their
 * kernel stack. Other samples that hold one wait with their task's request.
 */
#include <linux/slab.h>
#include <linux/smp.h>

#include "late.h"
#include "overhead.h"

/**
 * struct late_progress - what the worker and the sampler's CPU tell each other
 * @late: the samples
 * @frame: the frame whose rule the oldest one needs, if @needs_rule
 * @cost: the nanoseconds that are still to be charged
 * @needs_rule: see @frame
 * @done: there is no sample left
 */
struct late_progress {
	struct sysprof_late	*late;
	struct sysprof_frame	frame;
	u64			cost;
	bool			needs_rule;
	bool			done;
};

/**
 * sysprof_late_flush_one - write the oldest sample, as far as its rules are cached
 * @sampler: this CPU's
 *
 * Return: False if there was none.
 */
bool sysprof_late_flush_one(struct sysprof_sampler *sampler)
{
	static const struct sysprof_user_stack none;

	if (!sysprof_late_pending(sampler))
		return false;
	sysprof_queue_deliver(sampler, &sampler->late->queue, NULL, &none);
	return true;
}

static void finish_oldest(void *data)
{
	struct late_progress *progress = data;
	struct sysprof_queue *queue = &progress->late->queue;
	struct sysprof_sampler *sampler = progress->late->sampler;
	ktime_t start = ktime_get(), end;

	progress->needs_rule = false;
	if (queue->size) {
		progress->needs_rule = sysprof_queue_needs_rule(sampler, queue, &progress->frame);
		if (!progress->needs_rule) {
			sampler->ops->prepare(sampler, start);
			sysprof_late_flush_one(sampler);
		}
		end = ktime_get();
		sysprof_charge_walk(&sampler->throttle, end, progress->cost + end - start);
	}
	progress->done = !queue->size;
}

static void finish_samples(struct work_struct *work)
{
	struct late_progress progress = { container_of(work, struct sysprof_late, work) };
	struct task_struct **mark = sysprof_overhead_begin();

	/* A CPU flushes its samples before it goes offline. */
	while (!smp_call_function_single(progress.late->cpu, finish_oldest, &progress, true) &&
	       !progress.done) {
		progress.cost = progress.needs_rule ? sysprof_learn_rule(&progress.frame) : 0;
		cond_resched();
	}
	sysprof_overhead_end(mark);
}

/**
 * sysprof_late_add - keep a sample until the rules for its kernel stack are cached
 * @sampler: this CPU's
 * @sample: with %SYSPROF_STACK_COPIED
 *
 * Context: Hard interrupt, in a write section of @sampler->seq.
 * Return: False if there is no room.
 */
bool sysprof_late_add(struct sysprof_sampler *sampler, const struct sysprof_sample *sample)
{
	struct sysprof_late *late = sampler->late;

	if (!sysprof_queue_add(sampler, &late->queue, sample, 0))
		return false;
	queue_work_on(late->cpu, system_highpri_wq, &late->work);
	return true;
}

/**
 * sysprof_late_create - give a sampler its queue, if the architecture needs one
 * @sampler: the sampler
 * @cpu: its CPU
 *
 * Context: Process. May sleep.
 * Return: 0, or -ENOMEM.
 */
int sysprof_late_create(struct sysprof_sampler *sampler, int cpu)
{
	struct sysprof_late *late;

	if (!SYSPROF_COPIES_STACKS)
		return 0;
	late = kzalloc_node(sizeof(*late), GFP_KERNEL, cpu_to_node(cpu));
	if (!late)
		return -ENOMEM;
	INIT_LIST_HEAD(&late->queue.samples);
	INIT_WORK(&late->work, finish_samples);
	late->sampler = sampler;
	late->cpu = cpu;
	sampler->late = late;
	return 0;
}

/**
 * sysprof_late_destroy - undo sysprof_late_create()
 * @sampler: a sampler that has been flushed
 *
 * Context: Process. May sleep.
 */
void sysprof_late_destroy(struct sysprof_sampler *sampler)
{
	if (sampler->late)
		cancel_work_sync(&sampler->late->work);
	kfree(sampler->late);
}
