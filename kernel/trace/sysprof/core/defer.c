// SPDX-License-Identifier: GPL-2.0
/*
 * Samples whose user stack cannot be walked in the interrupt.
 *
 * Such a sample is parked on a request. While a task stays in the kernel its user
 * stack stands still, so one walk serves all of its ticks, and anyone can do it.
 * Task work does it before the task runs another user instruction. If that has not
 * happened after a moment, the CPU's worker does it from the saved registers. So a
 * task that sleeps, waits for the CPU or is in a long system call holds on to nothing.
 *
 * Both may try at once, and the first to finish delivers. The task does not go on
 * until its request is empty, so a result is good for as long as there is a sample
 * to deliver it to.
 *
 * A request belongs to the CPU that made it: only that changes it, with interrupts
 * off, so there is no lock. A task that has moved sends its result back by IPI.
 * Requests outlive sessions, because task work that has begun cannot be cancelled.
 */
#include <linux/memcontrol.h>
#include <linux/sched/cputime.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/task_work.h>

#include <asm/irq_regs.h>

#include "defer.h"
#include "overhead.h"
#include "park.h"
#include "../unwind/slow_walk.h"

#define NR_REQUESTS	128
/* Most system calls are over by then, and the task is cheaper than the worker. */
#define WORKER_DELAY_NS	(2 * NSEC_PER_MSEC)
/* How long a dying task waits for a page or a lock. */
#define EXIT_TIMEOUT	(HZ / 2)
/* No more than this is made of the two functions in which a task begins the tracer's work. */
#define ENTRY_SIZE	384

/**
 * struct sysprof_request - the parked samples of one task, and the walk that they need
 * @work: the task work
 * @task: whose stack is to be walked; it cannot exit while it has samples parked
 * @sampler: who parked the samples; NULL once they are gone
 * @parked: the samples
 * @state: the innermost user frame, as the interrupt saw it
 * @since: when the request was made
 * @due: when the worker is to try it
 * @users: one while there are samples, and one while @armed
 * @serial: tells the uses of one slot apart
 * @cpu: the CPU that owns the request
 * @options: for the walk
 * @armed: the task has not begun @work
 * @stuck: the worker has tried it in vain
 */
struct sysprof_request {
	struct callback_head		work;
	struct task_struct		*task;
	struct sysprof_sampler		*sampler;
	struct sysprof_parked		parked;
	struct sysprof_frame	state;
	ktime_t				since;
	ktime_t				due;
	refcount_t			users;
	unsigned int			serial;
	int				cpu;
	struct sysprof_walk_options	options;
	bool				armed;
	bool				stuck;
};

/* @due is no later than that of any request. */
struct cpu_requests {
	struct work_struct	worker;
	ktime_t			due;
	DECLARE_BITMAP(busy, NR_REQUESTS);
	struct sysprof_request	slots[NR_REQUESTS];
};

/* Allocated when the tracer is first used, and kept. */
static DEFINE_PER_CPU(struct cpu_requests *, cpu_requests);

struct task_struct *sysprof_overhead_tasks[1 << SYSPROF_OVERHEAD_BITS][SYSPROF_OVERHEAD_WAYS];

/* The first request from slot *@i on that has samples, or NULL. */
static struct sysprof_request *next_request(struct cpu_requests *requests, unsigned int *i)
{
	for_each_set_bit_from(*i, requests->busy, NR_REQUESTS)
		if (requests->slots[*i].sampler)
			return &requests->slots[*i];
	return NULL;
}

#define for_each_request(request, requests, i) \
	for ((i) = 0; ((request) = next_request(requests, &(i))); (i)++)

static void request_put(struct sysprof_request *request)
{
	struct cpu_requests *requests = per_cpu(cpu_requests, request->cpu);

	if (refcount_dec_and_test(&request->users))
		clear_bit_unlock(request - requests->slots, requests->busy);
}

/* Emits the request's oldest sample with @user, or as unfinished if that is NULL. */
static void request_deliver(struct sysprof_request *request, const struct sysprof_user_stack *user)
{
	struct sysprof_user_stack unfinished;

	if (!user) {
		unfinished = (struct sysprof_user_stack){
			.stack.frames	= &request->state.pc,
			.stack.nr	= request->state.pc < request->state.limit,
			.stack.stop	= SYSPROF_UNFINISHED,
			.limit		= ULONG_MAX,
		};
		user = &unfinished;
	}
	sysprof_unpark(request->sampler, &request->parked, request->task, user);
	if (request->parked.size)
		return;

	request->sampler = NULL;
	if (READ_ONCE(request->armed) && task_work_cancel(request->task, &request->work))
		request_put(request);
	request_put(request);
}

/**
 * struct attempt - one try at a request, whose slot may be reused meanwhile
 * @request: the slot
 * @serial: the use of it that is meant
 * @cpu: its owner
 * @options: for the walk
 * @start: the innermost frame
 * @access: the task
 * @user: the result, or NULL
 * @cost: the nanoseconds that are still to be charged
 * @postponed: leave the samples where they are
 * @done: nothing more is to be delivered
 */
struct attempt {
	struct sysprof_request		*request;
	unsigned int			serial;
	int				cpu;
	struct sysprof_walk_options	options;
	struct sysprof_frame	start;
	struct sysprof_access		access;
	const struct sysprof_user_stack	*user;
	u64				cost;
	bool				postponed;
	bool				done;
};

static void attempt_init(struct attempt *attempt, struct sysprof_request *request)
{
	*attempt = (struct attempt){
		.request	= request,
		.serial		= request->serial,
		.cpu		= request->cpu,
		.options	= request->options,
		.start		= request->state,
		.access.task	= request->task,
	};
}

static void deliver_result(void *data)
{
	struct attempt *attempt = data;
	struct sysprof_request *request = attempt->request;
	struct sysprof_sampler *sampler = request->sampler;
	ktime_t start = ktime_get(), end;

	attempt->done = true;
	if (!sampler || request->serial != attempt->serial)
		return;
	if (attempt->postponed) {
		request->stuck = true;
	} else {
		sysprof_renew_preamble(sampler, start);
		request_deliver(request, attempt->user);
		attempt->done = !request->sampler;
	}
	end = ktime_get();
	sysprof_charge_walk(&sampler->throttle, end, attempt->cost + end - start);
	attempt->cost = 0;
}

/* The task has to deliver something. Called and returns under rcu_read_lock(). */
static bool walk_own_stack(struct attempt *attempt, struct sysprof_slow_walk *slow)
{
	struct sysprof_access *access = &attempt->access;
	unsigned long deadline = 0;

	for (;;) {
		access->may_wait = !(current->flags & PF_EXITING) && !fatal_signal_pending(current);
		if (sysprof_slow_walk(slow, access, &attempt->start))
			return true;
		deadline = deadline ?: jiffies + EXIT_TIMEOUT;
		if (!access->blocked || time_after(jiffies, deadline))
			return false;
		rcu_read_unlock();
		schedule_timeout_uninterruptible(1);
		rcu_read_lock();
	}
}

static void attempt_run(struct attempt *attempt)
{
	unsigned long switches = current->nvcsw + current->nivcsw;
	u64 start = ktime_get_ns(), runtime = task_sched_runtime(current);
	struct sysprof_slow_walk *slow = sysprof_slow_walk_alloc(&attempt->options);
	bool in_task = attempt->access.task == current;

	rcu_read_lock();
	if (slow && (in_task ? walk_own_stack(attempt, slow) :
			       sysprof_slow_walk(slow, &attempt->access, &attempt->start)))
		attempt->user = &slow->user;
	attempt->postponed = !attempt->user && !in_task;

	/* Time asleep costs the CPU nothing; the scheduler's clock may be coarser. */
	attempt->cost = ktime_get_ns() - start;
	if (switches != current->nvcsw + current->nivcsw)
		attempt->cost = min(attempt->cost, task_sched_runtime(current) - runtime);

	/* A CPU flushes its samples before it goes offline. */
	while (!attempt->done)
		if (smp_call_function_single(attempt->cpu, deliver_result, attempt, true))
			break;
	rcu_read_unlock();
	kfree(slow);
}

static noinline void finish_own_request(struct callback_head *work, bool resuming)
{
	struct sysprof_request *request = container_of(work, struct sysprof_request, work);
	bool wanted = READ_ONCE(request->sampler);
	struct sysprof_frame now;
	struct attempt attempt;

	attempt_init(&attempt, request);
	WRITE_ONCE(request->armed, false);
	request_put(request);
	if (!wanted)
		return;

	/* The interrupt may have recovered registers that the system call did not save. */
	sysprof_first_frame(&now, task_pt_regs(current), resuming);
	if (!now.regs_partial || now.pc != attempt.start.pc || now.sp != attempt.start.sp)
		attempt.start = now;
	attempt_run(&attempt);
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

void __sysprof_mm_release(void)
{
	struct task_struct **mark = sysprof_overhead_begin();
	struct callback_head *work;

	while ((work = task_work_cancel_func(current, task_work_fn)))
		finish_own_request(work, false);
	sysprof_space_leave();
	sysprof_overhead_end(mark);
}

/**
 * sysprof_in_overhead - did a tick interrupt the tracer's own work?
 * @regs: the interrupted registers, of kernel mode
 *
 * Context: Hard interrupt.
 */
bool sysprof_in_overhead(struct pt_regs *regs)
{
	unsigned long ip = instruction_pointer(regs);

	/* Their first and last instructions lie outside the mark. */
	return ip - (unsigned long)task_work_fn < ENTRY_SIZE ||
	       ip - (unsigned long)__sysprof_mm_release < ENTRY_SIZE || sysprof_overhead_marked();
}

static bool requests_low(const struct cpu_requests *requests)
{
	return bitmap_weight(requests->busy, NR_REQUESTS) > NR_REQUESTS * 3 / 4;
}

/*
 * Tasks that wait for a stalled file system keep their samples parked. When room
 * runs short, the oldest of these go out unfinished, so that others are not starved.
 */
static bool evict_one(void)
{
	struct sysprof_request *request, *oldest = NULL;
	struct cpu_requests *requests;
	unsigned int i;
	bool crowded;

	guard(irqsave)();
	requests = __this_cpu_read(cpu_requests);
	crowded = requests_low(requests);
	for_each_request(request, requests, i)
		if (request->stuck && (crowded || sysprof_pool_low(request->sampler)) &&
		    (!oldest || request->since < oldest->since))
			oldest = request;
	if (oldest)
		request_deliver(oldest, NULL);
	return oldest;
}

/* Sets up @attempt with @regs, and returns a reference to its address space; or NULL. */
static struct mm_struct *take_overdue(struct attempt *attempt, struct pt_regs *regs, ktime_t now)
{
	struct sysprof_request *request;
	struct cpu_requests *requests;
	ktime_t next = KTIME_MAX;
	unsigned int i;

	guard(irqsave)();
	requests = __this_cpu_read(cpu_requests);
	for_each_request(request, requests, i) {
		if (request->due > now) {
			next = min(next, request->due);
			continue;
		}
		/* If this try is blocked, the next ones come ever more slowly. */
		request->due = now + max_t(s64, WORKER_DELAY_NS, (now - request->since) >> 2);
		attempt_init(attempt, request);
		*regs = *task_pt_regs(request->task);
		attempt->start.regs = regs;
		get_task_struct(request->task);
		mmget(request->task->mm);
		return request->task->mm;
	}
	requests->due = next;
	return NULL;
}

static void walk_for_task(struct attempt *attempt, struct mm_struct *mm)
{
	struct mem_cgroup *memcg = get_mem_cgroup_from_mm(mm);
	struct mem_cgroup *old = set_active_memcg(memcg);

	kthread_use_mm(mm);
	attempt_run(attempt);
	kthread_unuse_mm(mm);
	set_active_memcg(old);
	mem_cgroup_put(memcg);
	mmput_async(mm);
	put_task_struct(attempt->access.task);
}

static void worker_fn(struct work_struct *work)
{
	struct task_struct **mark = sysprof_overhead_begin();
	ktime_t now = ktime_get();
	struct attempt attempt;
	struct mm_struct *mm;
	struct pt_regs regs;

	do {
		while (evict_one())
			cond_resched();
		mm = take_overdue(&attempt, &regs, now);
		if (mm)
			walk_for_task(&attempt, mm);
		cond_resched();
	} while (mm);
	sysprof_overhead_end(mark);
}

/**
 * sysprof_wake_worker - have this CPU's overdue requests seen to, if there are any
 * @sampler: this CPU's
 * @now: the time
 *
 * Context: Interrupts off.
 */
void sysprof_wake_worker(struct sysprof_sampler *sampler, ktime_t now)
{
	struct cpu_requests *requests = __this_cpu_read(cpu_requests);
	struct sysprof_request *request;
	unsigned int i;

	if (now < requests->due)
		return;
	/* The request that set the time has usually been finished by its task. */
	requests->due = KTIME_MAX;
	for_each_request(request, requests, i) {
		/* It is at work on it, and needs no help. */
		if (request->task == current && !request->armed)
			request->due = now + WORKER_DELAY_NS;
		requests->due = min(requests->due, request->due);
	}
	if (now >= requests->due || requests_low(requests) || sysprof_pool_low(sampler))
		queue_work_on(smp_processor_id(), system_highpri_wq, &requests->worker);
}

struct hurry {
	struct sysprof_sampler	*sampler;
	bool			pending;
};

static void hurry_requests(void *data)
{
	struct cpu_requests *requests = __this_cpu_read(cpu_requests);
	struct sysprof_request *request;
	struct hurry *hurry = data;
	unsigned int i;

	for_each_request(request, requests, i) {
		if (request->sampler != hurry->sampler)
			continue;
		request->due = 0;
		requests->due = 0;
		hurry->pending = true;
	}
	sysprof_wake_worker(hurry->sampler, ktime_get());
}

/**
 * sysprof_hurry - have a sampler's parked samples finished now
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
 * sysprof_find_request - find the samples that the current task has parked
 * @sampler: this CPU's
 *
 * Context: Hard interrupt.
 * Return: Their request, or NULL.
 */
struct sysprof_request *sysprof_find_request(struct sysprof_sampler *sampler)
{
	struct cpu_requests *requests = __this_cpu_read(cpu_requests);
	struct sysprof_request *request;
	unsigned int i;

	if (!sampler->stats.counts[SYSPROF_PENDING])
		return NULL;
	for_each_request(request, requests, i)
		if (request->task == current && request->sampler == sampler)
			return request;
	return NULL;
}

static bool request_create(struct sysprof_sampler *sampler, const struct sysprof_sample *sample,
			   const struct sysprof_walk *walk, ktime_t now)
{
	struct cpu_requests *requests = __this_cpu_read(cpu_requests);
	unsigned int i = find_first_zero_bit(requests->busy, NR_REQUESTS);
	struct sysprof_request *request = &requests->slots[i];

	/* The worker is not keeping up. More debt means fewer requests. */
	if (unlikely(i > NR_REQUESTS * 7 / 8))
		sysprof_charge_walk(&sampler->throttle, now, WORKER_DELAY_NS);
	if (i == NR_REQUESTS || test_and_set_bit_lock(i, requests->busy))
		return false;
	request->task = current;
	request->since = now;
	request->due = now + WORKER_DELAY_NS;
	request->serial++;
	request->cpu = smp_processor_id();
	request->options = (struct sysprof_walk_options){
		.max			= READ_ONCE(sampler->session->settings.max_depth),
		.by_frame_pointer	= walk->by_frame_pointer,
		.places			= walk->out->places,
	};
	request->armed = true;
	request->stuck = false;
	refcount_set(&request->users, 1);
	INIT_LIST_HEAD(&request->parked.samples);
	sysprof_first_frame(&request->state, task_pt_regs(current), !sample->kernel.nr);
	sysprof_arch_recover_regs(get_irq_regs(), &request->state);

	init_task_work(&request->work, task_work_fn);
	if (task_work_add(current, &request->work, TWA_RESUME | TWAF_NO_ALLOC)) {
		request_put(request);
		return false;
	}
	/* Without a sample, the task work has nothing to do but free the request. */
	if (!sysprof_park(sampler, &request->parked, sample, walk->max))
		return false;
	refcount_inc(&request->users);
	request->sampler = sampler;
	requests->due = min(requests->due, request->due);
	return true;
}

/**
 * sysprof_defer - park a sample of the current task, and see that it is finished
 * @sampler: this CPU's
 * @request: from sysprof_find_request()
 * @sample: the sample; its user stack is ignored
 * @walk: the walk that could not go on
 * @now: the time
 *
 * Context: Hard interrupt, in a write section of @sampler->seq.
 * Return: False if there is no room.
 */
bool sysprof_defer(struct sysprof_sampler *sampler, struct sysprof_request *request,
		   const struct sysprof_sample *sample, const struct sysprof_walk *walk,
		   ktime_t now)
{
	if (!request)
		return request_create(sampler, sample, walk, now);
	if (request->state.pc == walk->state.pc && request->state.sp == walk->state.sp)
		sysprof_arch_recover_regs(get_irq_regs(), &request->state);
	return sysprof_park(sampler, &request->parked, sample, walk->max);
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
	struct cpu_requests *requests = __this_cpu_read(cpu_requests);
	struct sysprof_request *request;
	unsigned int i;

	for_each_request(request, requests, i) {
		if (request->sampler == sampler) {
			request_deliver(request, NULL);
			return true;
		}
	}
	return false;
}

/**
 * sysprof_requests_alloc - give a CPU its requests, unless it has them
 * @cpu: the CPU
 *
 * Context: Process, one caller at a time. May sleep.
 * Return: 0, or -ENOMEM.
 */
int sysprof_requests_alloc(int cpu)
{
	struct cpu_requests *requests;

	if (per_cpu(cpu_requests, cpu))
		return 0;
	requests = kvzalloc_node(sizeof(*requests), GFP_KERNEL, cpu_to_node(cpu));
	if (!requests)
		return -ENOMEM;
	INIT_WORK(&requests->worker, worker_fn);
	per_cpu(cpu_requests, cpu) = requests;
	return 0;
}
