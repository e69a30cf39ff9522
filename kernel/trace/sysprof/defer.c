// SPDX-License-Identifier: GPL-2.0
/*
 * Samples whose user stack cannot be walked in the interrupt.
 *
 * Such a sample is parked, and task work walks the stack before the task runs
 * another user instruction. All that one task parks with one sampler hangs on
 * one request, and shares its walk.
 *
 * Parked samples belong to the CPU that took them: only it touches them, with
 * interrupts off, so there is no lock. A task that has moved sends its result
 * back by IPI. Requests outlive sessions, because task work that has begun
 * cannot be cancelled, and may sleep for as long as a file system likes.
 */
#include <linux/genalloc.h>
#include <linux/sched/cputime.h>
#include <linux/sched/task_stack.h>
#include <linux/sizes.h>
#include <linux/slab.h>
#include <linux/task_work.h>
#include <linux/vmalloc.h>

#include "sampler.h"
#include "walk.h"

/* For each CPU. A sample of 12 kernel frames takes 192 bytes of the pool, or 128. */
#define NR_REQUESTS	256
#define POOL_SIZE	(SZ_32K * sizeof(long))
#define POOL_UNIT_SHIFT	6

/* The work that task work may spend on finding rules, for one walk. */
#define TASK_BUDGET	(1 << 22)
/* A walk starts over if another thread replaces a mapping under it. */
#define MAX_RESTARTS	4
/* A frame can need its mapping, its rule and two pages of stack; then races. */
#define MAX_NEEDS_PER_FRAME	8

struct parked_sample {
	struct list_head	list;
	struct sysprof_thread	thread;
	u64			time;
	u16			max_user;
	u16			nr_kernel;
	u8			kernel_stop;
	unsigned long		kernel[];
};

/**
 * struct walk_request - task work that will finish some parked samples
 * @work: the task work
 * @task: whose stack is to be walked
 * @sampler: who parked the samples; NULL once they are gone
 * @samples: the samples, oldest first
 * @pc: the user address, which is all that is left if the walk never happens
 * @cpu: the CPU that owns the request
 * @max: the most user frames that a sample has room for
 * @by_frame_pointer: as in &struct sysprof_walk
 * @places: the classic stream wants to know where each frame is
 */
struct walk_request {
	struct callback_head	work;
	struct task_struct	*task;
	struct sysprof_sampler	*sampler;
	struct list_head	samples;
	unsigned long		pc;
	int			cpu;
	u16			max;
	bool			by_frame_pointer;
	bool			places;
};

struct walk_requests {
	DECLARE_BITMAP(busy, NR_REQUESTS);
	struct walk_request	slots[NR_REQUESTS];
};

/* Allocated when the tracer is first used, and kept. */
static DEFINE_PER_CPU(struct walk_requests *, walk_requests);

static size_t parked_size(unsigned int nr_kernel)
{
	return struct_size_t(struct parked_sample, kernel, nr_kernel);
}

static void request_free(struct walk_request *request)
{
	struct walk_requests *requests = per_cpu(walk_requests, request->cpu);

	clear_bit_unlock(request - requests->slots, requests->busy);
}

/*
 * Emits the request's oldest sample with as much of @user as it has room for, or
 * as unfinished if that is NULL. One at a time keeps interrupts off only briefly.
 */
static void request_deliver(struct walk_request *request, const struct sysprof_user_stack *user)
{
	struct sysprof_sampler *sampler = request->sampler;
	struct parked_sample *parked = list_first_entry(&request->samples, typeof(*parked), list);
	struct sysprof_sample sample = {
		.thread		= parked->thread,
		.flags		= SYSPROF_DEFERRED,
		.time		= parked->time,
		.kernel		= { parked->kernel, parked->nr_kernel, parked->kernel_stop },
		.user.stack	= { &request->pc, !!request->pc, UNWIND_UNFINISHED },
		.user.limit	= ULONG_MAX,
	};

	if (user)
		sample.user = *user;
	if (sample.user.stack.nr > parked->max_user) {
		sample.user.stack.nr = parked->max_user;
		sample.user.stack.stop = UNWIND_DEPTH;
	}

	raw_write_seqcount_begin(&sampler->seq);
	sysprof_deliver(sampler, &sample);
	sampler->stats.counts[SYSPROF_PENDING]--;
	raw_write_seqcount_end(&sampler->seq);

	list_del(&parked->list);
	gen_pool_free(sampler->pool, (unsigned long)parked, parked_size(parked->nr_kernel));
	if (!list_empty(&request->samples))
		return;
	/* The task may now free the request, and exit. */
	smp_store_release(&request->sampler, NULL);
}

/* A walk in task context, with room for its frames. */
struct task_walk {
	struct sysprof_walk		walk;
	struct sysprof_user_stack	user;
	struct sysprof_mapping		map;
	int				budget;
	u32				layout_id;
	unsigned long			frames[];
};

struct walk_result {
	struct walk_request		*request;
	const struct sysprof_user_stack	*user;
	u64				cost;
};

static void deliver_result(void *data)
{
	struct walk_result *result = data;
	struct sysprof_sampler *sampler = result->request->sampler;
	ktime_t start = ktime_get(), end;

	if (!sampler)
		return;
	sysprof_renew_preamble(sampler, start);
	request_deliver(result->request, result->user);
	end = ktime_get();
	sysprof_charge(sampler, end, result->cost + end - start);
	result->cost = 0;
}

/* Returns %UNWIND_OK if the walk can go on, or why it cannot. May sleep. */
static enum unwind_stop meet_need(struct task_walk *tw)
{
	struct sysprof_walk *walk = &tw->walk;

	switch (walk->need) {
	case SYSPROF_NEED_MAPPING:
		switch (sysprof_space_learn(walk->state.pc, &walk->state)) {
		case 0:
		case -EAGAIN:
			return UNWIND_OK;
		case -EFAULT:
			return UNWIND_BAD_ADDRESS;
		default:
			return UNWIND_UNFINISHED;
		}
	case SYSPROF_NEED_RULE:
		walk->given = sysprof_rules_find(&tw->map, &walk->state, true, &tw->budget,
						 &walk->rule);
		return UNWIND_OK;
	case SYSPROF_NEED_PAGE:
		return sysprof_fault_in(walk->fault) ? UNWIND_OK : UNWIND_UNREADABLE;
	default:
		return UNWIND_UNFINISHED;
	}
}

/*
 * Takes up the current layout after a sleep. Returns false if the frames so far
 * were found under another ID, which a sample cannot express.
 */
static bool refresh_layout(struct task_walk *tw)
{
	const struct sysprof_layout *layout = sysprof_current_layout();
	u32 before = tw->layout_id;

	tw->user.layout = layout;
	tw->layout_id = layout ? layout->id : 0;
	return !before || before == tw->layout_id;
}

/* Returns false if the walk must start over. Drops the RCU lock to sleep. */
static bool walk_to_end(struct task_walk *tw)
{
	struct sysprof_walk *walk = &tw->walk;
	unsigned int nr = 0, needs = 0;
	const struct sysprof_range *range;
	enum unwind_stop stop;
	bool done;

	tw->layout_id = 0;
	refresh_layout(tw);
	do {
		local_irq_disable();
		done = sysprof_walk_run(walk);
		local_irq_enable();
		if (done)
			return true;

		needs = nr == tw->user.stack.nr ? needs + 1 : 1;
		nr = tw->user.stack.nr;
		if (needs > MAX_NEEDS_PER_FRAME) {
			stop = walk->need == SYSPROF_NEED_PAGE ? UNWIND_UNREADABLE :
								 UNWIND_UNFINISHED;
			break;
		}
		if (walk->need == SYSPROF_NEED_RULE) {
			range = sysprof_layout_find(tw->user.layout, walk->state.pc);
			stop = UNWIND_OK;
			if (!range)
				continue;
			tw->map = *range->mapping;
		}

		rcu_read_unlock();
		stop = meet_need(tw);
		cond_resched();
		rcu_read_lock();
		if (!refresh_layout(tw))
			return false;
	} while (!stop);

	sysprof_walk_give_up(walk, stop);
	return true;
}

static void request_finish(struct walk_request *request, bool resuming)
{
	unsigned long switches = current->nvcsw + current->nivcsw;
	u64 start = ktime_get_ns(), runtime = task_sched_runtime(current);
	struct walk_result result = { .request = request };
	unsigned int i, max = READ_ONCE(request->max);
	struct task_walk *tw = NULL;

	if (READ_ONCE(request->sampler))
		tw = kmalloc(struct_size(tw, frames, request->places ? 2 * max : max), SYSPROF_GFP);

	rcu_read_lock();
	if (tw) {
		tw->user.stack.frames = tw->frames;
		tw->user.places = request->places ? tw->frames + max : NULL;
		tw->walk.out = &tw->user;
		tw->walk.max = max;
		tw->walk.by_frame_pointer = request->by_frame_pointer;
		tw->walk.in_task = true;
		tw->budget = TASK_BUDGET;
		for (i = 0; i < MAX_RESTARTS && !result.user; i++) {
			sysprof_walk_start(&tw->walk, resuming);
			if (walk_to_end(tw))
				result.user = &tw->user;
		}
	}

	/* Time asleep costs the CPU nothing; the scheduler's clock may be coarser. */
	result.cost = ktime_get_ns() - start;
	if (switches != current->nvcsw + current->nivcsw)
		result.cost = min(result.cost, task_sched_runtime(current) - runtime);

	/* A CPU flushes its samples before it goes offline. */
	while (smp_load_acquire(&request->sampler))
		smp_call_function_single(request->cpu, deliver_result, &result, true);
	rcu_read_unlock();
	request_free(request);
	kfree(tw);
}

static void request_work(struct callback_head *work)
{
	request_finish(container_of(work, struct walk_request, work), true);
}

void __sysprof_mm_release(void)
{
	struct callback_head *work;

	while ((work = task_work_cancel_func(current, request_work)))
		request_finish(container_of(work, struct walk_request, work), false);
	sysprof_space_leave();
}

static struct walk_request *request_find(struct sysprof_sampler *sampler)
{
	struct walk_requests *requests = __this_cpu_read(walk_requests);
	unsigned int i;

	if (!sampler->stats.counts[SYSPROF_PENDING])
		return NULL;
	for_each_set_bit(i, requests->busy, NR_REQUESTS)
		if (requests->slots[i].task == current && requests->slots[i].sampler == sampler)
			return &requests->slots[i];
	return NULL;
}

static struct walk_request *request_create(struct sysprof_sampler *sampler,
					   const struct sysprof_walk *walk)
{
	struct walk_requests *requests = __this_cpu_read(walk_requests);
	unsigned int i = find_first_zero_bit(requests->busy, NR_REQUESTS);
	unsigned long pc = instruction_pointer(task_pt_regs(current));
	struct walk_request *request = &requests->slots[i];

	if (i == NR_REQUESTS || test_and_set_bit_lock(i, requests->busy))
		return NULL;
	request->task = current;
	request->cpu = smp_processor_id();
	request->pc = pc < walk->state.limit ? pc : 0;
	request->max = READ_ONCE(sampler->session->settings.max_depth);
	request->by_frame_pointer = walk->by_frame_pointer;
	request->places = walk->out->places;
	INIT_LIST_HEAD(&request->samples);
	init_task_work(&request->work, request_work);
	if (task_work_add(current, &request->work, TWA_RESUME | TWAF_NO_ALLOC)) {
		request_free(request);
		return NULL;
	}
	request->sampler = sampler;
	return request;
}

/**
 * sysprof_walk_pending - has the current task parked a sample with this sampler?
 * @sampler: this CPU's
 *
 * Context: Hard interrupt.
 */
bool sysprof_walk_pending(struct sysprof_sampler *sampler)
{
	return request_find(sampler);
}

/**
 * sysprof_park - keep a sample until the current task can finish it
 * @sampler: this CPU's
 * @sample: the sample; its user stack is ignored
 * @walk: the walk that could not go on
 *
 * Context: Hard interrupt, in a write section of @sampler->seq.
 * Return: False if there is no room.
 */
bool sysprof_park(struct sysprof_sampler *sampler, const struct sysprof_sample *sample,
		  const struct sysprof_walk *walk)
{
	size_t size = parked_size(sample->kernel.nr);
	struct parked_sample *parked = (void *)gen_pool_alloc(sampler->pool, size);
	struct walk_request *request;

	if (!parked)
		return false;
	request = request_find(sampler) ?: request_create(sampler, walk);
	if (!request) {
		gen_pool_free(sampler->pool, (unsigned long)parked, size);
		return false;
	}

	parked->thread = sample->thread;
	parked->time = sysprof_trace_clock(sampler);
	parked->max_user = walk->max;
	parked->nr_kernel = sample->kernel.nr;
	parked->kernel_stop = sample->kernel.stop;
	memcpy(parked->kernel, sample->kernel.frames, sample->kernel.nr * sizeof(long));
	list_add_tail(&parked->list, &request->samples);
	sampler->stats.counts[SYSPROF_PENDING]++;
	return true;
}

/**
 * sysprof_flush_one - emit one of a sampler's parked samples as it is
 * @sampler: this CPU's
 *
 * Context: Interrupts off.
 * Return: False if there was none.
 */
bool sysprof_flush_one(struct sysprof_sampler *sampler)
{
	struct walk_requests *requests = __this_cpu_read(walk_requests);
	unsigned int i;

	for_each_set_bit(i, requests->busy, NR_REQUESTS) {
		struct walk_request *request = &requests->slots[i];
		bool cancelled;

		if (request->sampler != sampler)
			continue;
		/* The task is alive: it cannot exit while it has samples parked. */
		cancelled = list_is_singular(&request->samples) &&
			    task_work_cancel(request->task, &request->work);
		request_deliver(request, NULL);
		if (cancelled)
			request_free(request);
		return true;
	}
	return false;
}

/**
 * sysprof_pool_create - give a sampler room for parked samples
 * @sampler: the sampler
 * @cpu: its CPU
 *
 * Context: Process, one caller at a time. May sleep.
 * Return: 0, or -ENOMEM; call sysprof_pool_destroy() in either case.
 */
int sysprof_pool_create(struct sysprof_sampler *sampler, int cpu)
{
	struct walk_requests **requests = per_cpu_ptr(&walk_requests, cpu);
	int node = cpu_to_node(cpu);

	if (!*requests)
		*requests = kvzalloc_node(sizeof(**requests), GFP_KERNEL, node);
	sampler->pool = gen_pool_create(POOL_UNIT_SHIFT, node);
	sampler->pool_memory = kvmalloc_node(POOL_SIZE, GFP_KERNEL, node);
	if (!*requests || !sampler->pool || !sampler->pool_memory)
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
