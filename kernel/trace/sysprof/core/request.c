// SPDX-License-Identifier: GPL-2.0
/*
 * The life of a request for a deferred walk.
 *
 * A request pins the task's address space, so the walk can still be done after the
 * task has left it by exit or exec. It also pins the module, whose code the task
 * work is.
 */
#include <linux/module.h>
#include <linux/sched/mm.h>

#include "request.h"

DEFINE_PER_CPU(struct sysprof_requests *, sysprof_requests);

/**
 * sysprof_request_next - find this CPU's next request that has samples
 * @slot: where to begin; on return, where it is
 *
 * Context: Interrupts off.
 * Return: The request, or NULL.
 */
struct sysprof_request *sysprof_request_next(unsigned int *slot)
{
	struct sysprof_requests *requests = __this_cpu_read(sysprof_requests);

	for_each_set_bit_from(*slot, requests->busy, SYSPROF_NR_REQUESTS)
		if (requests->slots[*slot].sampler)
			return &requests->slots[*slot];
	return NULL;
}

static void take_snapshot(struct sysprof_snapshot *snapshot,
			  const struct sysprof_settings *settings, struct task_struct *task,
			  bool in_user_mode)
{
	snapshot->task = task;
	snapshot->mm = task->mm;
	snapshot->vfork = task->vfork_done;
	snapshot->regs = *task_pt_regs(task);
	sysprof_first_frame(&snapshot->frame, task, &snapshot->regs, in_user_mode);
	snapshot->options = (struct sysprof_walk_options){
		.max			= READ_ONCE(settings->max_depth),
		.by_frame_pointer	= SYSPROF_FRAME_POINTER && !READ_ONCE(settings->eh_frame),
		.places			= READ_ONCE(settings->frame_places),
	};
}

/**
 * sysprof_request_create - make a request with no samples, and arm its task work
 * @settings: the session's
 * @task: the current task, or one that cannot run meanwhile; not exiting
 * @in_user_mode: a tick interrupted it there
 * @work: the task work, which is to call sysprof_request_put()
 *
 * Context: Interrupts off.
 * Return: The request, or NULL if there is no room.
 */
struct sysprof_request *sysprof_request_create(const struct sysprof_settings *settings,
					       struct task_struct *task, bool in_user_mode,
					       task_work_func_t work)
{
	struct sysprof_requests *requests = __this_cpu_read(sysprof_requests);
	unsigned int slot = find_first_zero_bit(requests->busy, SYSPROF_NR_REQUESTS);
	struct sysprof_request *request;

	if (slot == SYSPROF_NR_REQUESTS || test_and_set_bit_lock(slot, requests->busy))
		return NULL;
	request = &requests->slots[slot];
	request->serial++;
	request->cpu = smp_processor_id();
	request->armed = true;
	request->stuck = false;
	refcount_set(&request->users, 1);
	INIT_LIST_HEAD(&request->queue.samples);
	take_snapshot(&request->snapshot, settings, task, in_user_mode);

	init_task_work(&request->work, work);
	if (task_work_add(task, &request->work, TWA_RESUME | TWAF_NO_ALLOC)) {
		clear_bit_unlock(slot, requests->busy);
		return NULL;
	}
	mmget(task->mm);
	__module_get(THIS_MODULE);
	return request;
}

/**
 * sysprof_request_put - drop a reference to a request
 * @request: the request
 *
 * Context: Any CPU. Not under the scheduler's locks.
 */
void sysprof_request_put(struct sysprof_request *request)
{
	struct sysprof_requests *requests = per_cpu(sysprof_requests, request->cpu);

	if (!refcount_dec_and_test(&request->users))
		return;
	mmput_async(request->snapshot.mm);
	clear_bit_unlock(request - requests->slots, requests->busy);
	module_put(THIS_MODULE);
}

static bool cancel_task_work(struct sysprof_request *request)
{
	struct task_struct *task = request->snapshot.task;

	/* A task that has left the address space tears it down itself, before its exit is seen. */
	if (READ_ONCE(task->mm) != request->snapshot.mm)
		return false;
	return task_work_cancel(task, &request->work);
}

/**
 * sysprof_request_deliver - write a request's oldest sample
 * @request: one of this CPU's that has samples; it ends with the last of them
 * @user: the user stack, or NULL if the walk is unfinished
 *
 * Context: Interrupts off. Not under the scheduler's locks.
 */
void sysprof_request_deliver(struct sysprof_request *request,
			     const struct sysprof_user_stack *user)
{
	struct sysprof_frame *frame = &request->snapshot.frame;
	struct sysprof_user_stack unfinished;

	if (!user) {
		unfinished = (struct sysprof_user_stack){
			.stack.frames	= &frame->pc,
			.stack.nr	= frame->pc < frame->limit,
			.stack.stop	= SYSPROF_UNFINISHED,
			.limit		= ULONG_MAX,
		};
		user = &unfinished;
	}
	sysprof_queue_deliver(request->sampler, &request->queue, request->snapshot.task, user);
	if (request->queue.size)
		return;

	if (READ_ONCE(request->armed) && cancel_task_work(request))
		sysprof_request_put(request);
	/* From here on, the task may go away. */
	smp_store_release(&request->sampler, NULL);
	sysprof_request_put(request);
}
