// SPDX-License-Identifier: GPL-2.0
/*
 * Samples whose user stack cannot be walked at once: who finishes them, and when.
 *
 * Such a sample waits in a request. While a task stays in the kernel its user stack
 * stands still, so one walk serves all of its samples, and anyone can do it. Task
 * work does it before the task runs another user instruction. If that has not
 * happened after a moment, the CPU's worker does it from the saved registers. So a
 * task that sleeps, waits for the CPU or is in a long system call holds on to nothing.
 */
#include <linux/module.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>
#include <linux/sysprof.h>

#include "attempt.h"
#include "defer.h"
#include "late.h"
#include "overhead.h"

/* Most system calls are over by then, and the task is cheaper than the worker. */
#define WORKER_DELAY_NS	(2 * NSEC_PER_MSEC)
/* No more than this is made of the functions in which a task begins the profiler's work. */
#define ENTRY_SIZE	384

struct task_struct *sysprof_overhead_tasks[1 << SYSPROF_OVERHEAD_BITS][SYSPROF_OVERHEAD_WAYS];

struct handover {
	struct work_struct	work;
	struct sysprof_attempt	*attempt;
};

static void handover_fn(struct work_struct *work)
{
	struct task_struct **mark = sysprof_overhead_begin();

	sysprof_attempt_run_in_worker(container_of(work, struct handover, work)->attempt);
	sysprof_overhead_end(mark);
}

/* Only a kernel thread can borrow an address space, so the task waits for one. */
static noinline void hand_over_to_worker(struct sysprof_attempt *attempt)
{
	struct handover handover = { .attempt = attempt };

	INIT_WORK_ONSTACK(&handover.work, handover_fn);
	queue_work(system_highpri_wq, &handover.work);
	flush_work(&handover.work);
	destroy_work_on_stack(&handover.work);
}

static void walk_own_stack(struct sysprof_attempt *attempt, bool resuming)
{
	struct sysprof_frame *saved = &attempt->snapshot.frame, now;
	struct pt_regs *regs = task_pt_regs(current);

	/*
	 * Signals are delivered with all registers saved. That is where task work runs once
	 * a system call has ended, and nothing else moves the stack pointer.
	 */
	resuming |= !sysprof_in_syscall(regs) || user_stack_pointer(regs) != saved->sp;
	sysprof_first_frame(&now, current, regs, resuming);
	/* The interrupt may have recovered registers that the system call did not save. */
	if (!now.regs_partial)
		*saved = now;
	sysprof_attempt_run(attempt);
}

static noinline void finish_own_request(struct callback_head *work, bool resuming)
{
	struct sysprof_request *request = container_of(work, struct sysprof_request, work);
	/* Pairs with sysprof_request_deliver(), which uses the task until it clears this. */
	bool wanted = smp_load_acquire(&request->sampler);
	struct mm_struct *mm = request->snapshot.mm;
	struct sysprof_attempt attempt;

	sysprof_attempt_init(&attempt, request, true);
	__module_get(THIS_MODULE);
	mmget(mm);
	WRITE_ONCE(request->armed, false);
	sysprof_request_put(request);

	/* Without sysprof_mm_release(), exit and exec leave the address space first. */
	if (wanted && current->mm == mm)
		walk_own_stack(&attempt, resuming);
	else if (wanted)
		hand_over_to_worker(&attempt);
	mmput(mm);
	module_put(THIS_MODULE);
}

static void task_work_fn(struct callback_head *work)
{
	struct task_struct **mark = sysprof_overhead_begin();

	/*
	 * The way back to user mode clears this flag first. Others, such as io_uring,
	 * run task work in the middle of a system call.
	 */
	finish_own_request(work, !test_thread_flag(TIF_NOTIFY_RESUME));
	sysprof_overhead_end(mark);
}

#ifdef CONFIG_SYSPROF_TRACER
void __sysprof_mm_release(void)
{
	struct task_struct **mark = sysprof_overhead_begin();
	struct callback_head *work;

	while ((work = task_work_cancel_func(current, task_work_fn)))
		finish_own_request(work, false);
	sysprof_overhead_end(mark);
}
#endif

/**
 * sysprof_in_overhead - did a tick interrupt the profiler's own work?
 * @regs: the interrupted registers, of kernel mode
 *
 * Context: Hard interrupt.
 */
bool sysprof_in_overhead(struct pt_regs *regs)
{
	unsigned long ip = instruction_pointer(regs);

	/* The first and last instructions of these functions lie outside the mark. */
#ifdef CONFIG_SYSPROF_TRACER
	if (ip - (unsigned long)__sysprof_mm_release < ENTRY_SIZE)
		return true;
#endif
	return ip - (unsigned long)task_work_fn < ENTRY_SIZE || sysprof_overhead_marked(current);
}

static bool requests_low(void)
{
	return sysprof_requests_used() > SYSPROF_NR_REQUESTS * 3 / 4;
}

/*
 * Tasks that wait for a stalled file system keep their samples deferred. When room
 * runs short, the oldest of these go out unfinished, so that others are not starved.
 */
static bool evict_one(void)
{
	struct sysprof_request *request, *oldest = NULL;
	unsigned int slot;
	bool crowded;

	guard(irqsave)();
	crowded = requests_low();
	for_each_sysprof_request(request, slot)
		if (request->stuck && (crowded || sysprof_pool_low(request->sampler)) &&
		    (!oldest || request->since < oldest->since))
			oldest = request;
	if (oldest)
		sysprof_request_deliver(oldest, NULL);
	return oldest;
}

/* Sets up @attempt, with a reference to its task and address space, if any request is due. */
static bool take_overdue(struct sysprof_attempt *attempt, ktime_t now)
{
	struct sysprof_request *request;
	ktime_t next = KTIME_MAX;
	unsigned int slot;

	guard(irqsave)();
	for_each_sysprof_request(request, slot) {
		if (request->due > now) {
			next = min(next, request->due);
			continue;
		}
		/* If this try is blocked, the next ones come ever more slowly. */
		request->due = now + max_t(s64, WORKER_DELAY_NS, (now - request->since) >> 2);
		sysprof_attempt_init(attempt, request, false);
		get_task_struct(attempt->snapshot.task);
		mmget(attempt->snapshot.mm);
		return true;
	}
	__this_cpu_read(sysprof_requests)->due = next;
	return false;
}

static void worker_fn(struct work_struct *work)
{
	struct task_struct **mark = sysprof_overhead_begin();
	struct sysprof_attempt attempt;
	ktime_t now = ktime_get();

	for (;;) {
		while (evict_one())
			cond_resched();
		if (!take_overdue(&attempt, now))
			break;
		sysprof_attempt_run_in_worker(&attempt);
		mmput_async(attempt.snapshot.mm);
		put_task_struct(attempt.snapshot.task);
		cond_resched();
	}
	sysprof_overhead_end(mark);
}

/**
 * sysprof_wake_worker - have this CPU's overdue requests seen to, if there are any
 * @sampler: this CPU's
 * @now: the time
 *
 * Context: Interrupts off. Not under the scheduler's locks.
 */
void sysprof_wake_worker(struct sysprof_sampler *sampler, ktime_t now)
{
	struct sysprof_requests *requests = __this_cpu_read(sysprof_requests);
	struct sysprof_request *request;
	unsigned int slot;

	if (now < requests->due)
		return;
	/* The request that set the time has usually been finished by its task. */
	requests->due = KTIME_MAX;
	for_each_sysprof_request(request, slot) {
		/* It is at work on it, and needs no help. */
		if (request->snapshot.task == current && !request->armed)
			request->due = now + WORKER_DELAY_NS;
		requests->due = min(requests->due, request->due);
	}
	if (now >= requests->due || requests_low() || sysprof_pool_low(sampler))
		queue_work_on(smp_processor_id(), system_highpri_wq, &requests->worker);
}

/**
 * sysprof_defer_crowded - is half of the room for deferred samples taken?
 * @sampler: this CPU's
 *
 * Context: Interrupts off.
 */
bool sysprof_defer_crowded(struct sysprof_sampler *sampler)
{
	return sysprof_requests_used() > SYSPROF_NR_REQUESTS / 2 || sysprof_pool_low(sampler);
}

struct hurry {
	struct sysprof_sampler	*sampler;
	bool			pending;
};

static void hurry_requests(void *data)
{
	struct sysprof_request *request;
	struct hurry *hurry = data;
	unsigned int slot;

	for_each_sysprof_request(request, slot) {
		if (request->sampler != hurry->sampler)
			continue;
		request->due = 0;
		__this_cpu_read(sysprof_requests)->due = 0;
		hurry->pending = true;
	}
	hurry->pending |= sysprof_late_pending(hurry->sampler);
	sysprof_wake_worker(hurry->sampler, ktime_get());
}

/**
 * sysprof_hurry - have a sampler's deferred samples finished now
 * @sampler: the sampler
 * @cpu: its CPU, which the caller keeps online
 *
 * Context: Process.
 * Return: False if it has none.
 */
bool sysprof_hurry(struct sysprof_sampler *sampler, int cpu)
{
	struct hurry hurry = { .sampler = sampler };

	smp_call_function_single(cpu, hurry_requests, &hurry, true);
	return hurry.pending;
}

/**
 * sysprof_find_request - find the samples that a task has waiting with a sampler
 * @sampler: this CPU's
 * @task: the task
 *
 * Context: Interrupts off.
 * Return: Their request, or NULL.
 */
struct sysprof_request *sysprof_find_request(struct sysprof_sampler *sampler,
					     struct task_struct *task)
{
	struct sysprof_request *request;
	unsigned int slot;

	if (!sampler->nr_queued)
		return NULL;
	for_each_sysprof_request(request, slot)
		if (request->snapshot.task == task && request->snapshot.mm == task->mm &&
		    request->sampler == sampler)
			return request;
	return NULL;
}

static void recover_registers(struct sysprof_snapshot *snapshot, struct pt_regs *regs)
{
	struct pt_regs *user = task_pt_regs(snapshot->task);

	if (snapshot->frame.regs_partial && snapshot->frame.pc == instruction_pointer(user) &&
	    snapshot->frame.sp == user_stack_pointer(user))
		sysprof_arch_recover_regs(snapshot->task, regs, &snapshot->frame);
}

static void schedule_request(struct sysprof_sampler *sampler, struct sysprof_request *request,
			     ktime_t now)
{
	struct sysprof_requests *requests = __this_cpu_read(sysprof_requests);

	refcount_inc(&request->users);
	request->sampler = sampler;
	request->since = now;
	request->due = now + WORKER_DELAY_NS;
	/* Without sysprof_mm_release(), the walk must be done before such a child execs. */
	if (!IS_ENABLED(CONFIG_SYSPROF_TRACER) && request->snapshot.vfork)
		request->due = now;
	requests->due = min(requests->due, request->due);

	/* The worker is not keeping up. More debt means fewer requests. */
	if (unlikely(request - requests->slots > SYSPROF_NR_REQUESTS * 7 / 8))
		sysprof_charge_walk(&sampler->throttle, now, WORKER_DELAY_NS);
}

/**
 * sysprof_defer - keep a sample until its user stack has been walked
 * @sampler: this CPU's
 * @request: from sysprof_find_request()
 * @sample: the sample; its user stack is ignored
 * @regs: the registers that the tick interrupted; NULL if the task is switched out
 * @now: the time
 *
 * Context: Interrupts off, in a write section of @sampler->seq.
 * Return: False if there is no room.
 */
bool sysprof_defer(struct sysprof_sampler *sampler, struct sysprof_request *request,
		   const struct sysprof_sample *sample, struct pt_regs *regs, ktime_t now)
{
	const struct sysprof_settings *settings = &sampler->session->settings;
	unsigned int max_depth = READ_ONCE(settings->max_depth);

	if (!request)
		request = sysprof_request_create(settings, sample->task, regs && user_mode(regs),
						 task_work_fn);
	if (!request) {
		sysprof_charge_walk(&sampler->throttle, now, WORKER_DELAY_NS);
		return false;
	}
	recover_registers(&request->snapshot, regs);

	/* Without a sample, the task work has nothing to do but free the request. */
	if (!sysprof_queue_add(sampler, &request->queue, sample,
			       max_depth - min(max_depth, sample->kernel.nr)))
		return false;
	if (!request->sampler)
		schedule_request(sampler, request, now);
	return true;
}

/**
 * sysprof_flush_one - write one of a sampler's deferred samples as it is
 * @sampler: this CPU's
 *
 * Context: Interrupts off.
 * Return: False if there was none.
 */
bool sysprof_flush_one(struct sysprof_sampler *sampler)
{
	struct sysprof_request *request;
	unsigned int slot;

	for_each_sysprof_request(request, slot) {
		if (request->sampler == sampler) {
			sysprof_request_deliver(request, NULL);
			return true;
		}
	}
	return sysprof_late_flush_one(sampler);
}

/**
 * sysprof_defer_init_cpu - give a CPU its requests, unless it has them
 * @cpu: the CPU
 *
 * Context: Process, one caller at a time. May sleep.
 * Return: 0, or -ENOMEM.
 */
int sysprof_defer_init_cpu(int cpu)
{
	struct sysprof_requests *requests;

	if (per_cpu(sysprof_requests, cpu))
		return 0;
	requests = kvzalloc_node(sizeof(*requests), GFP_KERNEL, cpu_to_node(cpu));
	if (!requests)
		return -ENOMEM;
	INIT_WORK(&requests->worker, worker_fn);
	per_cpu(sysprof_requests, cpu) = requests;
	return 0;
}

/**
 * sysprof_defer_exit - free every CPU's requests, of which none is in use
 *
 * Context: Process. May sleep.
 */
void sysprof_defer_exit(void)
{
	struct sysprof_requests *requests;
	int cpu;

	for_each_possible_cpu(cpu) {
		requests = per_cpu(sysprof_requests, cpu);
		if (requests)
			cancel_work_sync(&requests->worker);
		kvfree(requests);
	}
}
