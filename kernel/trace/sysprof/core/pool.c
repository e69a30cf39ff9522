// SPDX-License-Identifier: GPL-2.0
/*
 * Each sampler's pool of samples that wait for their user stack. They belong to
 * the CPU that took them: only it touches them, with interrupts off.
 */
#include <linux/genalloc.h>
#include <linux/sched/task.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "deliver.h"
#include "pool.h"

/* A sample of 12 kernel frames takes 192 bytes of the pool, or 128. */
#define POOL_SIZE	(SZ_32K * sizeof(long))
#define POOL_UNIT_SHIFT	6
/* Past this, a task's samples are merged. It has room for three of the deepest. */
#define TASK_LIMIT	(POOL_SIZE / 16)
/* The rules that are sought for one copy of a kernel stack. */
#define MAX_SEARCHES	128

struct queued_sample {
	struct list_head	list;
	struct sysprof_thread	thread;
	u64			time;
	struct task_struct	*task;	/* a reference, if the stack is a copy */
	u32			weight;
	u16			max_user;
	u16			nr_kernel;
	u8			kernel_stop;
	u8			flags;
	u8			nr_searches;
	unsigned long		kernel[] __aligned(8);
};

static bool holds_copy(const struct queued_sample *sample)
{
	return SYSPROF_COPIES_STACKS && unlikely(sample->flags & SYSPROF_STACK_COPIED);
}

static size_t queued_size(unsigned int nr_kernel)
{
	return ALIGN(struct_size_t(struct queued_sample, kernel, nr_kernel), BIT(POOL_UNIT_SHIFT));
}

static void remove_sample(struct sysprof_sampler *sampler, struct sysprof_queue *queue,
			  struct queued_sample *sample)
{
	size_t size = queued_size(sample->nr_kernel);

	if (!(sample->flags & SYSPROF_WAITING))
		sampler->stats.counts[SYSPROF_PENDING]--;
	if (holds_copy(sample))
		put_task_struct(sample->task);
	sampler->nr_queued--;
	queue->size -= size;
	list_del(&sample->list);
	gen_pool_free(sampler->pool, (unsigned long)sample, size);
}

/*
 * Makes one sample of the two neighbours that weigh least. Each is kept with a
 * chance in proportion to its weight, so no kernel stack's expected share moves.
 */
static void merge_lightest(struct sysprof_sampler *sampler, struct sysprof_queue *queue)
{
	struct queued_sample *sample, *next, *keep = NULL, *drop = NULL;
	u32 weight = U32_MAX;

	list_for_each_entry_safe(sample, next, &queue->samples, list) {
		if (!list_is_last(&sample->list, &queue->samples) &&
		    sample->weight + next->weight < weight) {
			weight = sample->weight + next->weight;
			keep = sample;
			drop = next;
		}
	}
	if (sysprof_random(&sampler->throttle, weight) < drop->weight)
		swap(keep, drop);
	keep->weight = min(weight, SYSPROF_MAX_WEIGHT);
	if (!(drop->flags & SYSPROF_WAITING))
		sampler->stats.counts[SYSPROF_THROTTLED]++;
	remove_sample(sampler, queue, drop);
}

/**
 * sysprof_queue_add - keep a sample until its user stack is known
 * @sampler: this CPU's
 * @queue: the sampled task's samples
 * @sample: the sample; its user stack is ignored
 * @max_user: the user frames that it has room for
 *
 * Context: Interrupts off, in a write section of @sampler->seq.
 * Return: False if there is no room.
 */
bool sysprof_queue_add(struct sysprof_sampler *sampler, struct sysprof_queue *queue,
		       const struct sysprof_sample *sample, unsigned int max_user)
{
	size_t size = queued_size(sample->kernel.nr);
	struct queued_sample *new = (void *)gen_pool_alloc(sampler->pool, size);

	if (!new)
		return false;
	new->thread = sample->thread;
	new->time = sampler->ops->clock(sampler);
	new->flags = sample->flags;
	new->weight = sample->weight;
	new->max_user = max_user;
	new->nr_kernel = sample->kernel.nr;
	new->kernel_stop = sample->kernel.stop;
	if (holds_copy(new)) {
		new->task = get_task_struct(sample->task);
		new->nr_searches = 0;
	}
	memcpy(new->kernel, sample->kernel.frames, sample->kernel.nr * sizeof(long));
	list_add_tail(&new->list, &queue->samples);
	queue->size += size;
	sampler->nr_queued++;
	if (!(sample->flags & SYSPROF_WAITING))
		sampler->stats.counts[SYSPROF_PENDING]++;

	while (queue->size > TASK_LIMIT)
		merge_lightest(sampler, queue);
	return true;
}

static struct sysprof_stack walk_copy(struct sysprof_sampler *sampler, struct queued_sample *sample,
				      struct sysprof_frame *last)
{
	unsigned int max_depth = READ_ONCE(sampler->session->settings.max_depth);
	struct sysprof_stack stack = { sampler->frames, max_depth };

	if (SYSPROF_COPIES_STACKS)
		stack.stop = sysprof_arch_walk_copy(sample->kernel, stack.frames, &stack.nr, last);
	sample->max_user = max_depth - stack.nr;
	return stack;
}

/**
 * sysprof_queue_needs_rule - is the oldest sample's kernel stack a copy that lacks a rule?
 * @sampler: this CPU's
 * @queue: the samples, of which there is at least one
 * @frame: on return, what to give sysprof_learn_rule(); zero or as it was left
 *
 * Context: Interrupts off.
 * Return: False if the sample is as whole as it will get.
 */
bool sysprof_queue_needs_rule(struct sysprof_sampler *sampler, struct sysprof_queue *queue,
			      struct sysprof_frame *frame)
{
	struct queued_sample *oldest = list_first_entry(&queue->samples, typeof(*oldest), list);
	unsigned long sought = frame->pc;

	if (!holds_copy(oldest) || walk_copy(sampler, oldest, frame).stop != SYSPROF_BUDGET)
		return false;
	return (!oldest->nr_searches || frame->pc != sought) &&
	       oldest->nr_searches++ < MAX_SEARCHES;
}

/**
 * sysprof_queue_recover_regs - take a task's frame registers from its oldest sample
 * @queue: the task's samples, of which there is at least one
 * @frame: its innermost user frame; unchanged unless that sample holds a copy
 *
 * Context: Interrupts off.
 */
void sysprof_queue_recover_regs(struct sysprof_queue *queue, struct sysprof_frame *frame)
{
	struct queued_sample *oldest = list_first_entry(&queue->samples, typeof(*oldest), list);

	if (SYSPROF_COPIES_STACKS && holds_copy(oldest))
		sysprof_arch_recover_from_copy(oldest->kernel, frame);
}

/**
 * sysprof_queue_deliver - write a task's oldest sample
 * @sampler: this CPU's
 * @queue: the task's samples, of which there is at least one
 * @task: the task; a sample that holds a copy has its own
 * @user: its user stack; the sample takes as much as it has room for
 *
 * One at a time keeps interrupts off only briefly.
 *
 * Context: Interrupts off.
 */
void sysprof_queue_deliver(struct sysprof_sampler *sampler, struct sysprof_queue *queue,
			   struct task_struct *task, const struct sysprof_user_stack *user)
{
	struct queued_sample *oldest = list_first_entry(&queue->samples, typeof(*oldest), list);
	struct sysprof_sample sample = {
		.task	= task,
		.thread	= oldest->thread,
		.flags	= oldest->flags | SYSPROF_DEFERRED | sysprof_list_flag(user),
		.weight	= oldest->weight,
		.time	= oldest->time,
		.kernel	= { oldest->kernel, oldest->nr_kernel, oldest->kernel_stop },
		.user	= *user,
	};
	struct sysprof_frame last __uninitialized;

	if (holds_copy(oldest)) {
		sample.task = oldest->task;
		sample.flags &= ~SYSPROF_STACK_COPIED;
		sample.kernel = walk_copy(sampler, oldest, &last);
	}
	if (sample.user.stack.nr > oldest->max_user) {
		sample.user.stack.nr = oldest->max_user;
		sample.user.stack.stop = SYSPROF_DEPTH;
	}

	raw_write_seqcount_begin(&sampler->seq);
	sysprof_deliver(sampler, &sample);
	remove_sample(sampler, queue, oldest);
	raw_write_seqcount_end(&sampler->seq);
}

/**
 * sysprof_pool_low - is less than a quarter of a sampler's pool free?
 * @sampler: this CPU's
 */
bool sysprof_pool_low(struct sysprof_sampler *sampler)
{
	return gen_pool_avail(sampler->pool) < POOL_SIZE / 4;
}

/**
 * sysprof_pool_create - give a sampler room for deferred samples
 * @sampler: the sampler
 * @cpu: its CPU
 *
 * Context: Process. May sleep.
 * Return: 0, or -ENOMEM; call sysprof_pool_destroy() in either case.
 */
int sysprof_pool_create(struct sysprof_sampler *sampler, int cpu)
{
	int node = cpu_to_node(cpu);

	sampler->pool = gen_pool_create(POOL_UNIT_SHIFT, node);
	sampler->pool_memory = kvmalloc_node(POOL_SIZE, GFP_KERNEL, node);
	if (!sampler->pool || !sampler->pool_memory)
		return -ENOMEM;
	return gen_pool_add(sampler->pool, (unsigned long)sampler->pool_memory, POOL_SIZE, node);
}

/**
 * sysprof_pool_destroy - undo sysprof_pool_create()
 * @sampler: a sampler that has been flushed
 */
void sysprof_pool_destroy(struct sysprof_sampler *sampler)
{
	if (sampler->pool)
		gen_pool_destroy(sampler->pool);
	kvfree(sampler->pool_memory);
}
