// SPDX-License-Identifier: GPL-2.0
/*
 * A wait is sampled when it ends, but some do not end. So a worker goes round all
 * threads, about once a second, and samples the stretch that each has waited since.
 * The same is done for all at once when a timer stops. No thread is woken.
 */
#include <linux/delay.h>
#include <linux/smp.h>

#include "defer.h"
#include "overhead.h"
#include "sweep.h"
#include "task.h"
#include "wait_sample.h"

#define STEPS_PER_ROUND		16
#define STEP_JIFFIES		DIV_ROUND_UP(HZ, STEPS_PER_ROUND)
/* With more threads than this allows for, a round takes longer, and not more of the CPU. */
#define SAMPLES_PER_STEP	60
/* A shorter wait is left to end by itself. */
#define MIN_STRETCH_NS		(NSEC_PER_SEC / 2)
/* How long the last round waits for a reader or a file system, before it stops waiting. */
#define PACE_TIMEOUT		HZ

/**
 * struct visit - a look at one record, on the CPU that its wait is counted on
 * @session: the session
 * @wait: the record
 * @last: that CPU's timer has stopped, so even a short wait is sampled
 * @heir: the CPU to count on from here; or -1 for the same
 * @force: do it even if there is little room
 * @postponed: nothing was done, as there is little room
 * @sampled: a sample was taken
 */
struct visit {
	struct sysprof_session	*session;
	struct sysprof_wait	*wait;
	bool			last;
	int			heir;
	bool			force;
	bool			postponed;
	bool			sampled;
};

/* A task is on its CPU for a moment after it has begun to wait. */
static bool is_switched_out(struct task_struct *task)
{
#ifdef CONFIG_SMP
	/* Pairs with finish_task(). */
	return !smp_load_acquire(&task->on_cpu);
#else
	return task != current;
#endif
}

static bool has_room(struct sysprof_sampler *sampler, const struct visit *visit, ktime_t now)
{
	sampler->ops->prepare(sampler, now);
	return sampler->reader_stride == 1 && !sysprof_defer_crowded(sampler) &&
	       (visit->last || sampler->throttle.paid_until <= now);
}

/* A wake-up takes no lock, so sysprof_wait_split() allows for a stale @wait->woken. */
static void restart_wait(struct sysprof_wait *wait, struct sysprof_sampler __percpu *samplers,
			 int cpu)
{
	u32 periods = sysprof_periods(samplers, cpu);

	WRITE_ONCE(wait->cpu, cpu);
	WRITE_ONCE(wait->since, periods);
	WRITE_ONCE(wait->woken, periods);
}

/* For a wait that began on a CPU after its timer's last stop, and before it went offline. */
static void adopt_wait(struct sysprof_session *session, struct sysprof_wait *wait)
{
	guard(irqsave)();
	arch_spin_lock(&wait->lock);
	if (wait->task && is_switched_out(wait->task) && !cpu_online(wait->cpu))
		restart_wait(wait, session->samplers, smp_processor_id());
	arch_spin_unlock(&wait->lock);
}

static void end_stretch(struct sysprof_sampler *sampler, struct visit *visit)
{
	struct sysprof_sampler __percpu *samplers = visit->session->samplers;
	struct sysprof_wait *wait = visit->wait;
	u32 periods = sysprof_periods(samplers, wait->cpu), blocked, runnable;
	ktime_t now = ktime_get();

	if (!visit->last && (periods - wait->since) * sampler->period < MIN_STRETCH_NS)
		return;
	sysprof_wait_split(wait, periods, &blocked, &runnable);
	if ((blocked || runnable) && sysprof_task_wanted(sampler, wait->task)) {
		visit->postponed = !visit->force && !has_room(sampler, visit, now);
		if (visit->postponed)
			return;
		sysprof_sample_wait(sampler, wait->task, blocked, runnable, now);
		visit->sampled = true;
	}
	restart_wait(wait, samplers, visit->heir >= 0 ? visit->heir : wait->cpu);
}

static void visit_on_cpu(void *data)
{
	struct visit *visit = data;
	struct sysprof_sampler *sampler = this_cpu_ptr(visit->session->samplers);
	struct sysprof_wait *wait = visit->wait;

	arch_spin_lock(&wait->lock);
	if (sampler->period && wait->task && is_switched_out(wait->task) &&
	    READ_ONCE(wait->state) && wait->cpu == smp_processor_id())
		end_stretch(sampler, visit);
	arch_spin_unlock(&wait->lock);
}

/* Only a hint, which spares an IPI for most records. */
static bool worth_a_visit(const struct visit *visit, int cpu)
{
	const struct sysprof_wait *wait = visit->wait;
	enum sysprof_wait_state state = READ_ONCE(wait->state);

	if (state == SYSPROF_WAIT_NONE)
		return false;
	if (visit->heir >= 0)
		return true;
	return !(state == SYSPROF_WAIT_BLOCKED && READ_ONCE(wait->idle)) &&
	       READ_ONCE(wait->since) != sysprof_periods(visit->session->samplers, cpu);
}

static void take_step(struct work_struct *work)
{
	struct sysprof_sweeper *sweeper = container_of(work, struct sysprof_sweeper, work.work);
	unsigned int size = sysprof_wait_table_size(sweeper->table), samples = 0;
	unsigned int end = min(size, sweeper->next + DIV_ROUND_UP(size, STEPS_PER_ROUND));
	struct task_struct **mark = sysprof_overhead_begin();
	struct sysprof_wait *records = sweeper->table->records;
	unsigned int i;

	cond_synchronize_rcu(sweeper->settled);
	for (i = sweeper->next; i < end && samples < SAMPLES_PER_STEP; i++) {
		struct visit visit;
		int cpu;

		if (!READ_ONCE(records[i].state))
			continue;
		visit = (struct visit){ sweeper->session, &records[i], .heir = -1 };
		cpu = READ_ONCE(records[i].cpu);
		if (!cpu_online(cpu))
			adopt_wait(sweeper->session, &records[i]);
		else if (worth_a_visit(&visit, cpu))
			smp_call_function_single(cpu, visit_on_cpu, &visit, true);
		if (visit.postponed)
			break;
		samples += visit.sampled;
		cond_resched();
	}
	sweeper->next = i % size;
	queue_delayed_work(system_unbound_wq, &sweeper->work, STEP_JIFFIES);
	sysprof_overhead_end(mark);
}

/* Returns false if it gave up waiting for room. */
static bool visit_when_there_is_room(struct visit *visit, int cpu)
{
	unsigned long deadline = jiffies + PACE_TIMEOUT;

	for (;;) {
		smp_call_function_single(cpu, visit_on_cpu, visit, true);
		if (!visit->postponed)
			return !visit->force;
		sysprof_hurry(per_cpu_ptr(visit->session->samplers, cpu), cpu);
		fsleep(USEC_PER_MSEC / 2);
		visit->postponed = false;
		visit->force = time_after(jiffies, deadline);
	}
}

/**
 * sysprof_sweep_cpus - sample all waits that are counted on some CPUs
 * @sweeper: the session's
 * @cpus: the CPUs, which the caller keeps online; their timers are cancelled, and not closed
 * @heir: another CPU that is to count these waits from now on, or -1
 *
 * Context: Process. May sleep.
 */
void sysprof_sweep_cpus(struct sysprof_sweeper *sweeper, const struct cpumask *cpus, int heir)
{
	struct task_struct **mark = sysprof_overhead_begin();
	bool patient = true;

	cond_synchronize_rcu(sweeper->settled);
	for (unsigned int i = 0; i < sysprof_wait_table_size(sweeper->table); i++) {
		struct sysprof_wait *wait = &sweeper->table->records[i];
		int cpu = READ_ONCE(wait->cpu);
		struct visit visit;

		if (!READ_ONCE(wait->state) || !cpumask_test_cpu(cpu, cpus))
			continue;
		visit = (struct visit){ sweeper->session, wait, true, heir, !patient };
		if (!worth_a_visit(&visit, cpu))
			continue;
		patient = visit_when_there_is_room(&visit, cpu);
		/* Even so, the worker gets its turn, or all room would soon be taken. */
		if (!patient)
			sysprof_hurry(per_cpu_ptr(sweeper->session->samplers, cpu), cpu);
		cond_resched();
	}
	sysprof_overhead_end(mark);
}

/**
 * sysprof_sweeper_start - start going round
 * @sweeper: zeroed
 * @session: the session
 * @table: its waits, just filled
 *
 * A thread that was being switched in while the table was filled may be recorded as
 * waiting. After a grace period it shows as being on its CPU.
 *
 * Context: Process.
 */
void sysprof_sweeper_start(struct sysprof_sweeper *sweeper, struct sysprof_session *session,
			   struct sysprof_wait_table *table)
{
	sweeper->session = session;
	sweeper->table = table;
	sweeper->settled = get_state_synchronize_rcu();
	INIT_DELAYED_WORK(&sweeper->work, take_step);
	queue_delayed_work(system_unbound_wq, &sweeper->work, STEP_JIFFIES);
}

void sysprof_sweeper_stop(struct sysprof_sweeper *sweeper)
{
	cancel_delayed_work_sync(&sweeper->work);
}
