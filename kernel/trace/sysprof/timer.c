// SPDX-License-Identifier: GPL-2.0
/*
 * Sessions and their timers: one pinned, hard hrtimer for each traced CPU.
 *
 * Whatever decides where timers run (the tracer, tracing_on, the CPU mask,
 * the period, hotplug) changes its own state and then calls sync_cpu(), which
 * may be called at any time and any number of times.
 */
#include <linux/cpu.h>
#include <linux/irq_work.h>
#include <linux/prandom.h>
#include <linux/random.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include <asm/irq_regs.h>

#include "rules.h"
#include "sampler.h"

/*
 * Sampling gets a sixth of a CPU. That leaves room, below the promised quarter,
 * for the interrupt's entry and exit, which are not timed, and for the burst.
 */
#define THROTTLE_SHARE		6
/* Unused share is kept for this long, which lets cold caches fill. */
#define THROTTLE_BURST_NS	(100 * NSEC_PER_MSEC)
/*
 * No one piece of work stops the ticks for longer. If it took that long, a hypervisor
 * probably had the CPU for most of it, and paying for that would only blind the profile.
 */
#define THROTTLE_PAUSE_NS	(100 * NSEC_PER_MSEC)
/*
 * Ticks that are late time after time show that taking an interrupt is itself dear,
 * as under emulation. So a late tick pays for its delay, up to this much. A period
 * of more than twice this leaves room enough, and its lateness has other causes.
 */
#define THROTTLE_ENTRY_NS	(200 * NSEC_PER_USEC)

DEFINE_STATIC_KEY_FALSE(sysprof_running);
DEFINE_PER_CPU(bool, sysprof_in_irq_exit);

/* Guards all below, and each session's samplers. Nests in the hotplug lock. */
static DEFINE_MUTEX(sessions_mutex);
static LIST_HEAD(sessions);
static struct cpumask usable_cpus;

/* The sessions that tick on a CPU divide its share between them. */
static DEFINE_PER_CPU(unsigned int, nr_ticking);

/**
 * sysprof_charge - count work against the sampler's share of its CPU
 * @sampler: this CPU's
 * @end: when the work ended
 * @cost: how long it took, in nanoseconds
 *
 * Context: Interrupts off.
 */
void sysprof_charge(struct sysprof_sampler *sampler, ktime_t end, u64 cost)
{
	u64 sharers = __this_cpu_read(nr_ticking);

	sampler->paid_until = max_t(ktime_t, sampler->paid_until, end - cost - THROTTLE_BURST_NS) +
			      cost * THROTTLE_SHARE * sharers;
	if (unlikely(cost > THROTTLE_PAUSE_NS / THROTTLE_SHARE))
		sampler->paid_until = min_t(ktime_t, sampler->paid_until,
					    end + THROTTLE_PAUSE_NS * sharers);
}

/*
 * From a half to one and a half periods. The spread is exactly one period, so
 * each tick falls anywhere in work that repeats at the period.
 */
static u64 next_interval(struct sysprof_sampler *sampler)
{
	if (!READ_ONCE(sampler->session->settings.jitter))
		return sampler->period;
	sampler->random = next_pseudo_random32(sampler->random);
	return sampler->period / 2 + ((sampler->period * (sampler->random >> 12)) >> 20);
}

/* Drops the ticks from @next up to @until, and returns the one after them. */
static ktime_t skip_ticks(struct sysprof_sampler *sampler, ktime_t next, ktime_t until,
			  enum sysprof_count why)
{
	u64 skipped;

	if (likely(next > until))
		return next;
	skipped = div64_u64(until - next, sampler->period) + 1;
	sampler->stats.counts[why] += skipped;
	sampler->stats.counts[SYSPROF_TICKS] += skipped;
	return next + skipped * sampler->period;
}

static enum hrtimer_restart sysprof_tick(struct hrtimer *timer)
{
	struct sysprof_sampler *sampler = container_of(timer, struct sysprof_sampler, timer);
	ktime_t next = hrtimer_get_expires(timer), start = ktime_get(), end;
	/* A deferred walk may have run one up since this tick was set. */
	bool in_debt = start < sampler->paid_until;

	raw_write_seqcount_begin(&sampler->seq);
	sysprof_renew_preamble(sampler, start);
	sampler->stats.counts[SYSPROF_TICKS]++;
	if (unlikely(start - next > (s64)(sampler->period / 2))) {
		sampler->stats.counts[SYSPROF_LATE]++;
		if (sampler->period <= 2 * THROTTLE_ENTRY_NS)
			sysprof_charge(sampler, start, min_t(u64, start - next, THROTTLE_ENTRY_NS));
	}

	if (unlikely(in_debt))
		sampler->stats.counts[SYSPROF_THROTTLED]++;
	else
		sysprof_take_sample(sampler, get_irq_regs());

	end = ktime_get();
	sysprof_charge(sampler, end, end - start);
	next = skip_ticks(sampler, next + next_interval(sampler), start, SYSPROF_MISSED);
	next = skip_ticks(sampler, next, max(end, sampler->paid_until), SYSPROF_THROTTLED);
	raw_write_seqcount_end(&sampler->seq);

	hrtimer_set_expires(timer, next);
	return HRTIMER_RESTART;
}

struct timer_change {
	struct sysprof_sampler	*sampler;
	u64			period;
};

/*
 * This runs on the timer's own CPU with interrupts off, so no tick is under way.
 * Stopping takes one call for each parked sample, and one more.
 */
static void change_timer(void *data)
{
	struct timer_change *change = data;
	struct sysprof_sampler *sampler = change->sampler;
	ktime_t now = ktime_get();

	if (!change->period) {
		hrtimer_try_to_cancel(&sampler->timer);
		if (sysprof_flush_one(sampler))
			return;
		sysprof_emit_counts(sampler);
		sampler->period = 0;
		__this_cpu_dec(nr_ticking);
		return;
	}

	if (!sampler->period)
		__this_cpu_inc(nr_ticking);
	sampler->period = change->period;
	sysprof_emit_preamble(sampler, now);
	hrtimer_start(&sampler->timer, max(now + (s64)next_interval(sampler), sampler->paid_until),
		      HRTIMER_MODE_ABS_PINNED_HARD);
}

static void sync_cpu(struct sysprof_session *session, int cpu, const struct cpumask *allowed)
{
	struct timer_change change = { .sampler = per_cpu_ptr(session->samplers, cpu) };

	lockdep_assert_held(&sessions_mutex);

	if (cpumask_test_cpu(cpu, allowed) && cpumask_test_cpu(cpu, &usable_cpus) &&
	    sysprof_cpu_traced(session, cpu))
		change.period = (u64)READ_ONCE(session->settings.period_us) * NSEC_PER_USEC;
	while (change.period != change.sampler->period)
		smp_call_function_single(cpu, change_timer, &change, true);
}

static void sync_session(struct sysprof_session *session, const struct cpumask *allowed)
{
	int cpu;

	for_each_online_cpu(cpu)
		sync_cpu(session, cpu, allowed);
}

/**
 * sysprof_session_sync - bring a session's timers in line with its settings
 * @session: the session, which need not be started
 * @allowed: no timer runs outside these CPUs. Stopping one flushes its parked
 *	samples, so this is a way to do that before a buffer is shut.
 *
 * Context: Process. May sleep.
 */
void sysprof_session_sync(struct sysprof_session *session, const struct cpumask *allowed)
{
	guard(cpus_read_lock)();
	guard(mutex)(&sessions_mutex);
	if (session->samplers)
		sync_session(session, allowed);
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
 * sysprof_sync_soon - have every session synced
 *
 * Context: Any.
 */
void sysprof_sync_soon(void)
{
	if (static_branch_unlikely(&sysprof_running))
		irq_work_queue(&sync_irq_work);
}

static int set_cpu_usable(unsigned int cpu, bool usable)
{
	struct sysprof_session *session;

	guard(mutex)(&sessions_mutex);
	cpumask_assign_cpu(cpu, &usable_cpus, usable);
	list_for_each_entry(session, &sessions, list)
		sync_cpu(session, cpu, cpu_possible_mask);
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

int __init sysprof_timers_init(void)
{
	return min(0, cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "trace/sysprof:online",
					sysprof_cpu_online, sysprof_cpu_offline));
}

static void sum_stats(struct sysprof_session *session, struct sysprof_stats *sum)
{
	unsigned int seq, i;
	int cpu;

	memset(sum, 0, sizeof(*sum));
	for_each_possible_cpu(cpu) {
		struct sysprof_sampler *sampler = per_cpu_ptr(session->samplers, cpu);

		do {
			seq = raw_read_seqcount_begin(&sampler->seq);
			session->scratch = sampler->stats;
		} while (read_seqcount_retry(&sampler->seq, seq));

		for (i = 0; i < sizeof(*sum) / sizeof(u64); i++)
			((u64 *)sum)[i] += ((u64 *)&session->scratch)[i];
	}
}

/**
 * sysprof_session_stats - the counts of all CPUs, since the session started
 * @session: the session, which may have stopped
 * @sum: the result
 *
 * Context: Process. May sleep.
 */
void sysprof_session_stats(struct sysprof_session *session, struct sysprof_stats *sum)
{
	guard(mutex)(&sessions_mutex);
	if (session->samplers)
		sum_stats(session, sum);
	else
		*sum = session->last;
}

static void free_samplers(struct sysprof_session *session)
{
	int cpu;

	for_each_possible_cpu(cpu) {
		struct sysprof_sampler *sampler = per_cpu_ptr(session->samplers, cpu);

		sysprof_pool_destroy(sampler);
		kfree(sampler->emitter);
		kfree(sampler->frames);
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
		sampler->random = get_random_u32();
		seqcount_init(&sampler->seq);
		hrtimer_init(&sampler->timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
		sampler->timer.function = sysprof_tick;
		sampler->emitter = sysprof_emitter_create(session, cpu);
		sampler->frames = kmalloc_array_node(2 * SYSPROF_MAX_DEPTH, sizeof(long),
						     GFP_KERNEL, cpu_to_node(cpu));
		if (!sampler->emitter || !sampler->frames || sysprof_pool_create(sampler, cpu)) {
			free_samplers(session);
			return -ENOMEM;
		}
	}
	return 0;
}

int __weak sysprof_arch_start(void)
{
	return 0;
}

void __weak sysprof_arch_stop(void)
{
}

static void clear_irq_exit(void *unused)
{
	__this_cpu_write(sysprof_in_irq_exit, false);
}

/* What all sessions share exists only while there is one. */
static int start_shared(void)
{
	int err = sysprof_rules_alloc();

	if (err)
		return err;
	err = sysprof_arch_start();
	if (err) {
		sysprof_rules_free();
		return err;
	}
	sysprof_spaces_open();
	static_branch_enable_cpuslocked(&sysprof_running);
	/* The hook's two calls are patched one by one, so the first may have run alone. */
	on_each_cpu(clear_irq_exit, NULL, true);
	return 0;
}

static void stop_shared(void)
{
	static_branch_disable_cpuslocked(&sysprof_running);
	sysprof_spaces_close();
	sysprof_arch_stop();
	sysprof_rules_free();
}

/**
 * sysprof_session_start - start profiling, with all counts at zero
 * @session: a session that is not started
 *
 * Context: Process. May sleep.
 * Return: 0, or -ENOMEM.
 */
int sysprof_session_start(struct sysprof_session *session)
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
	sync_session(session, cpu_possible_mask);
	return 0;
}

/**
 * sysprof_session_stop - stop profiling; nothing refers to the session afterwards
 * @session: a session that is started
 *
 * Context: Process. May sleep.
 */
void sysprof_session_stop(struct sysprof_session *session)
{
	guard(cpus_read_lock)();
	guard(mutex)(&sessions_mutex);
	sync_session(session, cpu_none_mask);
	list_del(&session->list);
	sum_stats(session, &session->last);
	free_samplers(session);
	if (list_empty(&sessions))
		stop_shared();
}
