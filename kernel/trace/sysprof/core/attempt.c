// SPDX-License-Identifier: GPL-2.0
/*
 * Walks a request's stack in process context, and takes the result to the CPU that
 * owns the request.
 *
 * The task and a worker may both try at once, and the first to finish delivers. The
 * task does not go on until its request is empty, so a result is good for as long
 * as there is a sample to deliver it to.
 */
#include <linux/kthread.h>
#include <linux/memcontrol.h>
#include <linux/sched/cputime.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "attempt.h"

/* How long a dying task waits for a page or a lock. */
#define EXIT_TIMEOUT	(HZ / 2)

/**
 * sysprof_attempt_init - copy what a try needs out of a request
 * @attempt: the result
 * @request: one that cannot end during the call
 * @last: as in &struct sysprof_attempt
 *
 * Context: Any.
 */
void sysprof_attempt_init(struct sysprof_attempt *attempt, struct sysprof_request *request,
			  bool last)
{
	attempt->request = request;
	attempt->serial = request->serial;
	attempt->cpu = request->cpu;
	attempt->snapshot = request->snapshot;
	attempt->snapshot.frame.regs = &attempt->snapshot.regs;
	attempt->last = last;
	attempt->user = NULL;
	attempt->kernel_frame.pc = 0;
	attempt->done = false;
}

/* Runs on the request's CPU. One sample at a time keeps interrupts off only briefly. */
static void deliver_result(void *data)
{
	struct sysprof_attempt *attempt = data;
	struct sysprof_request *request = attempt->request;
	struct sysprof_sampler *sampler = request->sampler;
	ktime_t start = ktime_get(), end;

	attempt->done = true;
	attempt->needs_rule = false;
	if (!sampler || request->serial != attempt->serial)
		return;
	if (attempt->user || attempt->last) {
		attempt->needs_rule = sysprof_queue_needs_rule(sampler, &request->queue,
							       &attempt->kernel_frame);
		if (!attempt->needs_rule) {
			sampler->ops->prepare(sampler, start);
			sysprof_request_deliver(request, attempt->user);
		}
		attempt->done = !request->sampler;
	} else {
		request->stuck = true;
	}
	end = ktime_get();
	/* Every wait needs a walk, so thinning walks alone would only blur the running time. */
	if (sampler->session->waits)
		sysprof_charge_tick(&sampler->throttle, end, attempt->cost + end - start);
	else
		sysprof_charge_walk(&sampler->throttle, end, attempt->cost + end - start);
	attempt->cost = 0;
}

/* Runs on the request's CPU. */
static void recover_from_copy(void *data)
{
	struct sysprof_attempt *attempt = data;
	struct sysprof_request *request = attempt->request;

	attempt->needs_rule = false;
	if (!request->sampler || request->serial != attempt->serial)
		return;
	attempt->needs_rule = sysprof_queue_needs_rule(request->sampler, &request->queue,
						       &attempt->kernel_frame);
	if (!attempt->needs_rule)
		sysprof_queue_recover_regs(&request->queue, &attempt->snapshot.frame);
}

/* Those that a system call did not save may be in a kernel stack that is yet to be walked. */
static void complete_registers(struct sysprof_attempt *attempt)
{
	const struct sysprof_frame *frame = &attempt->snapshot.frame;

	if (!SYSPROF_COPIES_STACKS || !frame->regs_partial || frame->fp_known)
		return;
	while (!smp_call_function_single(attempt->cpu, recover_from_copy, attempt, true) &&
	       attempt->needs_rule) {
		sysprof_learn_rule(&attempt->kernel_frame);
		cond_resched();
	}
}

/* Called and returns under rcu_read_lock(). */
static bool walk_stack(struct sysprof_attempt *attempt, struct sysprof_slow_walk *slow)
{
	struct sysprof_access access = { .task = attempt->snapshot.task };
	unsigned long deadline = 0;

	for (;;) {
		access.may_wait = access.task == current && !(current->flags & PF_EXITING) &&
				  !fatal_signal_pending(current);
		if (sysprof_slow_walk(slow, &access, &attempt->snapshot.frame))
			return true;
		if (!attempt->last || !access.blocked)
			return false;
		if (!deadline)
			deadline = jiffies + EXIT_TIMEOUT;
		else if (time_after(jiffies, deadline))
			return false;
		rcu_read_unlock();
		schedule_timeout_uninterruptible(1);
		rcu_read_lock();
	}
}

/* Once a child of vfork() has let its parent go on, the parent writes over its frames. */
static bool stack_was_given_back(const struct sysprof_snapshot *snapshot)
{
	/* The stack has been read before this is. */
	smp_rmb();
	return snapshot->vfork && !READ_ONCE(snapshot->task->vfork_done);
}

/**
 * sysprof_attempt_run - walk the stack, and deliver the request's samples
 * @attempt: from sysprof_attempt_init()
 *
 * Context: Process, in the request's address space. May sleep.
 */
void sysprof_attempt_run(struct sysprof_attempt *attempt)
{
	unsigned long switches = current->nvcsw + current->nivcsw;
	u64 start = ktime_get_ns(), runtime = task_sched_runtime(current);
	struct sysprof_slow_walk *slow = sysprof_slow_walk_alloc(&attempt->snapshot.options);

	complete_registers(attempt);
	rcu_read_lock();
	if (slow && walk_stack(attempt, slow) && !stack_was_given_back(&attempt->snapshot))
		attempt->user = &slow->user;

	/* Time asleep costs the CPU nothing; the scheduler's clock may be coarser. */
	attempt->cost = ktime_get_ns() - start;
	if (switches != current->nvcsw + current->nivcsw)
		attempt->cost = min(attempt->cost, task_sched_runtime(current) - runtime);

	/* A CPU flushes its samples before it goes offline. */
	while (!smp_call_function_single(attempt->cpu, deliver_result, attempt, true) &&
	       !attempt->done)
		if (attempt->needs_rule)
			attempt->cost = sysprof_learn_rule(&attempt->kernel_frame);
	rcu_read_unlock();
	kfree(slow);
}

/**
 * sysprof_attempt_run_in_worker - the same, for another task
 * @attempt: from sysprof_attempt_init(); the caller holds its task and address space
 *
 * Context: A kernel thread. May sleep.
 */
void sysprof_attempt_run_in_worker(struct sysprof_attempt *attempt)
{
	struct mm_struct *mm = attempt->snapshot.mm;
	struct mem_cgroup *memcg = get_mem_cgroup_from_mm(mm);
	struct mem_cgroup *old = set_active_memcg(memcg);

	kthread_use_mm(mm);
	sysprof_attempt_run(attempt);
	kthread_unuse_mm(mm);
	set_active_memcg(old);
	mem_cgroup_put(memcg);
}
