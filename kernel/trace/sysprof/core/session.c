// SPDX-License-Identifier: GPL-2.0
/*
 * Sessions: each has a sampler on every CPU, whose timer runs while that CPU is traced.
 *
 * Whatever decides where timers run (the front end, tracing_on, the CPU mask,
 * the period, hotplug) changes its own state and then calls sync_session(), which
 * may be called at any time and any number of times.
 */
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/irq_work.h>
#include <linux/slab.h>
#include <linux/sysprof_cache.h>
#include <linux/workqueue.h>

#include "../mm/space.h"
#include "../unwind/lists.h"
#include "defer.h"
#include "hooks.h"
#include "late.h"
#include "pool.h"
#include "session.h"
#include "timer.h"
#include "waits.h"

/* How long a timer that stops waits for its deferred samples, should a file system stall. */
#define DRAIN_TIMEOUT	(HZ / 2)

#define LIST_ROOM \
	(IS_ENABLED(CONFIG_SYSPROF_LISTS) * SYSPROF_MAX_DEPTH * sizeof(struct sysprof_listed))

static enum cpuhp_state hotplug_state;

/* Held to start or stop a session, or to change its mode. Outside the hotplug lock. */
static DEFINE_MUTEX(control_mutex);

/* Guards all below, and each session's samplers. Nests in the hotplug lock. */
static DEFINE_MUTEX(sessions_mutex);
static LIST_HEAD(sessions);
static struct cpumask usable_cpus;

static bool wants_timer(struct sysprof_session *session, int cpu, const struct cpumask *allowed)
{
	return cpumask_test_cpu(cpu, allowed) && cpumask_test_cpu(cpu, &usable_cpus) &&
	       session->mode == READ_ONCE(session->settings.mode) &&
	       session->ops->cpu_traced(session, cpu);
}

/* Threads go on sleeping when their CPU goes offline, so another counts their waits. */
static int find_heir(const struct cpumask *stopping)
{
	return cpumask_subset(stopping, &usable_cpus) ? -1 : cpumask_first(&usable_cpus);
}

/* All stop ticking first, and then have their deferred samples finished side by side. */
static void stop_timers(struct sysprof_session *session, const struct cpumask *cpus)
{
	unsigned long deadline;
	bool pending;
	int cpu;

	if (cpumask_empty(cpus))
		return;
	for_each_cpu(cpu, cpus)
		sysprof_timer_cancel(per_cpu_ptr(session->samplers, cpu), cpu);
	if (session->waits)
		sysprof_sweep_cpus(&session->waits->sweeper, cpus, find_heir(cpus));

	deadline = jiffies + DRAIN_TIMEOUT;
	do {
		pending = false;
		for_each_cpu(cpu, cpus)
			pending |= sysprof_hurry(per_cpu_ptr(session->samplers, cpu), cpu);
		if (pending)
			fsleep(USEC_PER_MSEC);
	} while (pending && time_before(jiffies, deadline));
	for_each_cpu(cpu, cpus)
		sysprof_timer_close(per_cpu_ptr(session->samplers, cpu), cpu);
}

static void sync_session(struct sysprof_session *session, const struct cpumask *allowed)
{
	u64 period = (u64)READ_ONCE(session->settings.period_us) * NSEC_PER_USEC;
	static struct cpumask stopping;
	struct sysprof_sampler *sampler;
	int cpu;

	lockdep_assert_held(&sessions_mutex);

	/* A weight counts periods, so a timer stops before it gets a new period. */
	cpumask_clear(&stopping);
	for_each_online_cpu(cpu) {
		sampler = per_cpu_ptr(session->samplers, cpu);
		if (sampler->period &&
		    (sampler->period != period || !wants_timer(session, cpu, allowed)))
			cpumask_set_cpu(cpu, &stopping);
	}
	stop_timers(session, &stopping);

	for_each_online_cpu(cpu) {
		sampler = per_cpu_ptr(session->samplers, cpu);
		if (!sampler->period && wants_timer(session, cpu, allowed))
			sysprof_timer_start(sampler, cpu, period);
	}
}

/**
 * sysprof_session_sync - bring a session's timers in line with its settings
 * @session: the session, which need not be started
 * @allowed: no timer runs outside these CPUs. Stopping one finishes its deferred
 *	samples, so this is a way to do that before a buffer is shut.
 *
 * Context: Process. May sleep.
 */
void sysprof_session_sync(struct sysprof_session *session, const struct cpumask *allowed)
{
	guard(cpus_read_lock)();
	guard(mutex)(&sessions_mutex);
	if (!list_empty(&session->list))
		sync_session(session, allowed);
}

/* The scheduler's tracepoints take the hotplug lock themselves. */
static int enter_mode(struct sysprof_session *session, enum sysprof_mode mode)
{
	struct sysprof_waits *waits = session->waits, *unused = NULL;

	lockdep_assert_held(&control_mutex);

	if (mode == SYSPROF_MODE_CPU)
		swap(waits, unused);
	else if (!waits)
		waits = sysprof_waits_create(session);
	if (IS_ERR(waits))
		return PTR_ERR(waits);

	scoped_guard(mutex, &sessions_mutex) {
		session->waits = waits;
		session->mode = mode;
	}
	sysprof_waits_destroy(unused);
	return 0;
}

/**
 * sysprof_session_set - change a setting, with effect at once
 * @session: the session, which need not be started
 * @setting: which
 * @text: its new value
 *
 * Context: Process. May sleep.
 * Return: 0, -EINVAL, or -ENOMEM.
 */
int sysprof_session_set(struct sysprof_session *session, const struct sysprof_setting *setting,
			const char *text)
{
	struct sysprof_settings *settings = &session->settings;
	int err;

	guard(mutex)(&control_mutex);
	err = sysprof_setting_parse(setting, settings, text);
	if (err || !session->samplers)
		return err;
	if (settings->mode != session->mode) {
		/* This stops all timers, as they are of another mode. */
		sysprof_session_sync(session, cpu_possible_mask);
		err = enter_mode(session, settings->mode);
		WRITE_ONCE(settings->mode, session->mode);
	}
	sysprof_session_sync(session, cpu_possible_mask);
	return err;
}

static void sync_all(struct work_struct *work)
{
	struct sysprof_session *session;

	guard(cpus_read_lock)();
	guard(mutex)(&sessions_mutex);
	list_for_each_entry(session, &sessions, list)
		sync_session(session, cpu_possible_mask);
}

static DECLARE_WORK(sync_work, sync_all);

static void queue_sync(struct irq_work *work)
{
	schedule_work(&sync_work);
}

static DEFINE_IRQ_WORK(sync_irq_work, queue_sync);

/**
 * sysprof_sessions_sync_soon - have every session synced
 *
 * Context: Any.
 */
void sysprof_sessions_sync_soon(void)
{
	if (!list_empty(&sessions))
		irq_work_queue(&sync_irq_work);
}

static int set_cpu_usable(unsigned int cpu, bool usable)
{
	struct sysprof_session *session;

	guard(mutex)(&sessions_mutex);
	assign_bit(cpu, cpumask_bits(&usable_cpus), usable);
	list_for_each_entry(session, &sessions, list)
		sync_session(session, cpu_possible_mask);
	return 0;
}

static int sysprof_cpu_online(unsigned int cpu)
{
	return set_cpu_usable(cpu, true);
}

static int sysprof_cpu_offline(unsigned int cpu)
{
	return set_cpu_usable(cpu, false);
}

/**
 * sysprof_core_init - prepare for sessions
 *
 * Context: Process. May sleep.
 * Return: 0, or a negative errno.
 */
int __init sysprof_core_init(void)
{
	int state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "trace/sysprof:online",
				      sysprof_cpu_online, sysprof_cpu_offline);

	if (state < 0)
		return state;
	hotplug_state = state;
	return 0;
}

/**
 * sysprof_core_exit - undo sysprof_core_init(), and free what outlives sessions
 *
 * Context: Process. May sleep. No session runs, and nothing holds the module.
 */
void sysprof_core_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
	irq_work_sync(&sync_irq_work);
	cancel_work_sync(&sync_work);
	sysprof_defer_exit();
}

static void sum_stats(struct sysprof_session *session, struct sysprof_stats *sum)
{
	unsigned int seq;
	int cpu;

	memset(sum, 0, sizeof(*sum));
	for_each_possible_cpu(cpu) {
		struct sysprof_sampler *sampler = per_cpu_ptr(session->samplers, cpu);

		do {
			seq = raw_read_seqcount_begin(&sampler->seq);
			session->scratch = sampler->stats;
		} while (read_seqcount_retry(&sampler->seq, seq));
		sysprof_stats_add(sum, &session->scratch);
	}
}

/**
 * sysprof_session_print_stats - write the counts of all CPUs, since the session started
 * @session: the session, which may have stopped
 * @text: where
 *
 * Context: Process. May sleep.
 * Return: 0, or -ENOMEM.
 */
int sysprof_session_print_stats(struct sysprof_session *session, struct seq_buf *text)
{
	struct sysprof_stats *sum __free(kfree) = kmalloc(sizeof(*sum), GFP_KERNEL);

	if (!sum)
		return -ENOMEM;
	guard(mutex)(&sessions_mutex);
	if (session->samplers)
		sum_stats(session, sum);
	else
		*sum = session->last;
	sysprof_stats_print(text, sum, session->vms);
	return 0;
}

static void free_samplers(struct sysprof_session *session)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct sysprof_sampler *sampler = per_cpu_ptr(session->samplers, cpu);

		sysprof_late_destroy(sampler);
		sysprof_pool_destroy(sampler);
		kfree(sampler->output);
		kfree(sampler->frames);
		kvfree(sampler->listed);
	}
	free_percpu(session->samplers);
	session->samplers = NULL;
}

static int alloc_samplers(struct sysprof_session *session)
{
	int cpu;

	session->samplers = alloc_percpu(struct sysprof_sampler);
	if (!session->samplers)
		return -ENOMEM;

	for_each_possible_cpu(cpu) {
		struct sysprof_sampler *sampler = per_cpu_ptr(session->samplers, cpu);

		sampler->session = session;
		sampler->ops = session->ops;
		seqcount_init(&sampler->seq);
		sysprof_timer_init(sampler);
		sampler->output = kzalloc_node(session->ops->output_size, GFP_KERNEL,
					       cpu_to_node(cpu));
		sampler->frames = kmalloc_array_node(2 * SYSPROF_MAX_DEPTH, sizeof(long),
						     GFP_KERNEL, cpu_to_node(cpu));
		sampler->listed = kvmalloc_node(LIST_ROOM, GFP_KERNEL, cpu_to_node(cpu));
		if (!sampler->output || !sampler->frames || !sampler->listed ||
		    sysprof_defer_init_cpu(cpu) || sysprof_pool_create(sampler, cpu) ||
		    sysprof_late_create(sampler, cpu)) {
			free_samplers(session);
			return -ENOMEM;
		}
	}
	return 0;
}

void __weak sysprof_arch_recover_regs(struct task_struct *task, struct pt_regs *regs,
				      struct sysprof_frame *state)
{
}

/* What all sessions share exists only while there is one. */
static int start_shared(void)
{
	int err = sysprof_cache_alloc();

	if (err)
		return err;
	sysprof_spaces_open();
	if (IS_ENABLED(CONFIG_SYSPROF_LISTS))
		sysprof_lists_open();
	sysprof_hooks_enable();
	return 0;
}

static void stop_shared(void)
{
	sysprof_hooks_disable();
	if (IS_ENABLED(CONFIG_SYSPROF_LISTS))
		sysprof_lists_close();
	sysprof_spaces_close();
	sysprof_cache_free();
}

/**
 * sysprof_session_init - set up a session
 * @session: zeroed
 * @ops: its front end
 * @settings: its first settings
 */
void sysprof_session_init(struct sysprof_session *session, const struct sysprof_ops *ops,
			  const struct sysprof_settings *settings)
{
	INIT_LIST_HEAD(&session->list);
	session->ops = ops;
	session->settings = *settings;
}

static int add_session(struct sysprof_session *session)
{
	int err;

	guard(cpus_read_lock)();
	guard(mutex)(&sessions_mutex);
	err = alloc_samplers(session);
	if (err)
		return err;
	err = list_empty(&sessions) ? start_shared() : 0;
	if (err) {
		free_samplers(session);
		return err;
	}
	memset(session->vms, 0, sizeof(session->vms));
	list_add(&session->list, &sessions);
	return 0;
}

static void remove_session(struct sysprof_session *session)
{
	scoped_guard(cpus_read_lock) {
		guard(mutex)(&sessions_mutex);
		sync_session(session, cpu_none_mask);
		list_del_init(&session->list);
	}
	enter_mode(session, SYSPROF_MODE_CPU);

	guard(cpus_read_lock)();
	guard(mutex)(&sessions_mutex);
	sum_stats(session, &session->last);
	free_samplers(session);
	if (list_empty(&sessions))
		stop_shared();
}

/**
 * sysprof_session_start - start profiling, with all counts at zero
 * @session: a session that is not started
 *
 * Context: Process. May sleep.
 * Return: 0, or a negative errno.
 */
int sysprof_session_start(struct sysprof_session *session)
{
	int err;

	guard(mutex)(&control_mutex);
	err = add_session(session);
	if (err)
		return err;
	err = enter_mode(session, session->settings.mode);
	if (err)
		remove_session(session);
	else
		sysprof_session_sync(session, cpu_possible_mask);
	return err;
}

/**
 * sysprof_session_stop - stop profiling; nothing refers to the session afterwards
 * @session: a session that is started
 *
 * Context: Process. May sleep.
 */
void sysprof_session_stop(struct sysprof_session *session)
{
	guard(mutex)(&control_mutex);
	remove_session(session);
}
