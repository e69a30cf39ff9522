// SPDX-License-Identifier: GPL-2.0
/*
 * Follows each thread off the CPU and back, from the scheduler's tracepoints.
 *
 * A wait is measured in the ticks of the CPU that it began on. So every tick goes to
 * each thread once, as running or as waiting, and a thread's weights add up to its
 * life. No clock is read, and a wait that no tick falls in costs only a few stores.
 *
 * A wait that has weight is sampled as its thread is switched in, when its stacks are
 * still those that it waited with. The probes run under the scheduler's locks.
 */
#include <linux/random.h>
#include <linux/slab.h>
#include <linux/tracepoint.h>

#include "task.h"
#include "wait_sample.h"
#include "waits.h"

/* Kernel threads sleep in these states between their jobs. */
#define IDLE_STATES	(TASK_INTERRUPTIBLE | TASK_NOLOAD | TASK_PARKED | TASK_FROZEN | TASK_NEW)

static __always_inline bool is_idling(struct task_struct *task, unsigned int state)
{
	return task->flags & PF_KTHREAD && state & IDLE_STATES;
}

static noinline struct sysprof_wait *add_thread(struct sysprof_waits *waits,
						struct task_struct *task)
{
	struct sysprof_sampler *sampler = this_cpu_ptr(waits->samplers);
	struct sysprof_wait initial = {}, *wait;

	for (unsigned int i = 0; i < ARRAY_SIZE(initial.phase); i++)
		initial.phase[i] = sysprof_random(&sampler->throttle, U16_MAX + 1);
	wait = sysprof_wait_add(&waits->table, task, &initial);
	/* Its length will never be known, but the loss is to show. */
	if (!wait)
		sampler->stats.counts[SYSPROF_WAITS_LOST]++;
	return wait;
}

static __always_inline void begin_wait(struct sysprof_waits *waits, struct sysprof_wait *wait,
				       enum sysprof_wait_state state, bool idle)
{
	WRITE_ONCE(wait->since, this_cpu_ptr(waits->samplers)->stats.counts[SYSPROF_TICKS]);
	WRITE_ONCE(wait->cpu, smp_processor_id());
	WRITE_ONCE(wait->idle, idle);
	/* Pairs with sysprof_wait_split(). */
	smp_store_release(&wait->state, state);
}

static noinline void sample_ended_wait(struct sysprof_waits *waits, struct sysprof_wait *wait)
{
	struct sysprof_sampler *sampler = this_cpu_ptr(waits->samplers);
	u32 weights[ARRAY_SIZE(wait->phase)];
	ktime_t now;

	sysprof_wait_split(wait, sysprof_periods(waits->samplers, wait->cpu), &weights[0],
			   &weights[1]);
	if (!sampler->period || !(weights[0] | weights[1]) ||
	    !sysprof_task_wanted(sampler, wait->task))
		return;

	now = ktime_get();
	for (unsigned int i = 0; i < ARRAY_SIZE(weights); i++)
		if (weights[i])
			weights[i] = sysprof_choose_wait(&sampler->throttle, now, sampler->period,
							 weights[i], &wait->phase[i]);
	if (weights[0] | weights[1])
		sysprof_sample_wait(sampler, wait->task, weights[0], weights[1], now);
}

static __always_inline void switch_out(struct sysprof_waits *waits, struct task_struct *task,
				       bool preempted)
{
	unsigned int state = preempted ? TASK_RUNNING : READ_ONCE(task->__state);
	struct sysprof_wait *wait;

	if (unlikely(state & TASK_DEAD)) {
		sysprof_wait_remove(&waits->table, task);
		return;
	}
	wait = sysprof_wait_find(&waits->table, task);
	if (unlikely(!wait))
		wait = add_thread(waits, task);
	if (likely(wait))
		begin_wait(waits, wait, state ? SYSPROF_WAIT_BLOCKED : SYSPROF_WAIT_RUNNABLE,
			   is_idling(task, state));
}

static __always_inline void switch_in(struct sysprof_waits *waits, struct task_struct *task)
{
	struct sysprof_wait *wait = sysprof_wait_find(&waits->table, task);

	if (unlikely(!wait))
		return;
	arch_spin_lock(&wait->lock);
	if (unlikely(wait->since != sysprof_periods(waits->samplers, wait->cpu)) && wait->state)
		sample_ended_wait(waits, wait);
	WRITE_ONCE(wait->state, SYSPROF_WAIT_NONE);
	arch_spin_unlock(&wait->lock);
}

/* Each CPU's idle task has the PID 0. */
static void probe_switch(void *waits, bool preempted, struct task_struct *prev,
			 struct task_struct *next, unsigned int prev_state)
{
	if (prev->pid)
		switch_out(waits, prev, preempted);
	if (next->pid)
		switch_in(waits, next);
}

static void probe_wakeup(void *data, struct task_struct *task)
{
	struct sysprof_waits *waits = data;
	struct sysprof_wait *wait = sysprof_wait_find(&waits->table, task);

	if (!wait || READ_ONCE(wait->state) != SYSPROF_WAIT_BLOCKED)
		return;
	WRITE_ONCE(wait->woken, sysprof_periods(waits->samplers, READ_ONCE(wait->cpu)));
	/* Pairs with sysprof_wait_split(). */
	smp_store_release(&wait->state, SYSPROF_WAIT_WOKEN);
}

static void probe_new_thread(void *waits, struct task_struct *task)
{
	struct sysprof_wait *wait = add_thread(waits, task);

	if (wait)
		begin_wait(waits, wait, SYSPROF_WAIT_RUNNABLE, false);
}

static const struct {
	const char	*name;
	void		*probe;
} probes[] = {
	/* First, so that no record is made for a thread whose death would go unseen. */
	{ "sched_switch", probe_switch },
	{ "sched_wakeup", probe_wakeup },
	{ "sched_wakeup_new", probe_new_thread },
};

struct tracepoint_search {
	const char		*name;
	struct tracepoint	*found;
};

static void match_tracepoint(struct tracepoint *tracepoint, void *data)
{
	struct tracepoint_search *search = data;

	if (!strcmp(tracepoint->name, search->name))
		search->found = tracepoint;
}

/**
 * sysprof_find_tracepoint - find a tracepoint, even one that is not exported
 * @name: its name
 *
 * Return: The tracepoint, or NULL.
 */
struct tracepoint *sysprof_find_tracepoint(const char *name)
{
	struct tracepoint_search search = { .name = name };

	for_each_kernel_tracepoint(match_tracepoint, &search);
	return search.found;
}

/* In the opposite order, for the same reason. */
static void remove_probes(struct sysprof_waits *waits, unsigned int nr)
{
	while (nr--)
		tracepoint_probe_unregister(sysprof_find_tracepoint(probes[nr].name),
					    probes[nr].probe, waits);
	tracepoint_synchronize_unregister();
}

static int add_probes(struct sysprof_waits *waits)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(probes); i++) {
		struct tracepoint *tracepoint = sysprof_find_tracepoint(probes[i].name);
		int err = -ENOENT;

		if (tracepoint)
			err = tracepoint_probe_register(tracepoint, probes[i].probe, waits);
		if (err) {
			remove_probes(waits, i);
			return err;
		}
	}
	return 0;
}

/* One that is running is recorded as runnable too. Its next switch puts that right. */
static void add_existing_thread(struct sysprof_waits *waits, struct task_struct *task)
{
	unsigned int state = READ_ONCE(task->__state);
	struct sysprof_wait initial = {
		.cpu	= cpu_online(task_cpu(task)) ? task_cpu(task) : raw_smp_processor_id(),
		.state	= state ? SYSPROF_WAIT_BLOCKED : SYSPROF_WAIT_RUNNABLE,
		.idle	= is_idling(task, state),
	};

	initial.since = sysprof_periods(waits->samplers, initial.cpu);
	get_random_bytes(initial.phase, sizeof(initial.phase));
	sysprof_wait_add(&waits->table, task, &initial);
}

/**
 * sysprof_waits_create - start to follow all threads
 * @session: one that has samplers, with no timer running
 *
 * Context: Process, without the hotplug lock. May sleep.
 * Return: The waits, or an ERR_PTR().
 */
struct sysprof_waits *sysprof_waits_create(struct sysprof_session *session)
{
	struct sysprof_waits *waits __free(kfree) = kzalloc(sizeof(*waits), GFP_KERNEL);
	struct task_struct *process, *task;
	int err;

	if (!waits)
		return ERR_PTR(-ENOMEM);
	waits->samplers = session->samplers;
	err = sysprof_wait_table_init(&waits->table);
	if (err)
		return ERR_PTR(err);
	err = add_probes(waits);
	if (err) {
		sysprof_wait_table_free(&waits->table);
		return ERR_PTR(err);
	}

	rcu_read_lock();
	for_each_process_thread(process, task)
		add_existing_thread(waits, task);
	rcu_read_unlock();
	sysprof_sweeper_start(&waits->sweeper, session, &waits->table);
	return no_free_ptr(waits);
}

/**
 * sysprof_waits_destroy - undo sysprof_waits_create()
 * @waits: those of a session with no timer running, or NULL
 *
 * Context: Process, without the hotplug lock. May sleep.
 */
void sysprof_waits_destroy(struct sysprof_waits *waits)
{
	if (!waits)
		return;
	sysprof_sweeper_stop(&waits->sweeper);
	remove_probes(waits, ARRAY_SIZE(probes));
	sysprof_wait_table_free(&waits->table);
	kfree(waits);
}
