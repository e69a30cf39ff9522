// SPDX-License-Identifier: GPL-2.0
/*
 * The tick: a pinned, hard hrtimer for each sampler, with the jitter that keeps
 * it out of step with the work.
 */
#include <linux/jiffies.h>
#include <linux/random.h>
#include <linux/smp.h>

#include <asm/irq_regs.h>

#include "defer.h"
#include "sampler.h"
#include "timer.h"

/*
 * Ticks that are late time after time show that taking an interrupt is itself
 * expensive, as under emulation. So a late tick pays for its delay, up to this much.
 * A period of more than twice this leaves room enough, and its lateness has other causes.
 */
#define MAX_ENTRY_NS	(200 * NSEC_PER_USEC)
/* A tick that took longer lost the CPU to a hypervisor. */
#define MAX_TICK_NS	(100 * NSEC_PER_MSEC)
/* A tick is slow if it takes more than this part of a period. */
#define SLOW_SHIFT	3
#define JITTER_BITS	20
/* Each interval takes back this part of the drift: always under half a period. */
#define DRIFT_SHIFT	4

/*
 * From about a half to one and a half periods. The spread is exactly one period, so
 * each tick falls anywhere in work that repeats at the period. The middle leans against
 * the drift so far, so that the ticks in any span of time tell its length to a tick or two.
 */
static u64 next_interval(struct sysprof_sampler *sampler)
{
	u64 period = sampler->period, random;
	s64 jitter;

	if (!READ_ONCE(sampler->session->settings.jitter))
		return period;
	random = (period * sysprof_random(&sampler->throttle, BIT(JITTER_BITS))) >> JITTER_BITS;
	jitter = random - period / 2 - (sampler->drift >> DRIFT_SHIFT);
	sampler->drift += jitter;
	return period + jitter;
}

/* Sets the weight of the next tick that is to be taken, and returns its time. */
static __always_inline ktime_t next_tick(struct sysprof_sampler *sampler, ktime_t last, ktime_t now)
{
	u32 stride = sampler->reader_stride;
	u32 skip = sysprof_choose_tick(&sampler->throttle, now, sampler->period, &stride);

	sampler->weight = stride;
	return last + next_interval(sampler) + skip * sampler->period;
}

/* Moves @next past @until by whole periods, and returns how many. */
static u64 skip_periods(struct sysprof_sampler *sampler, ktime_t *next, ktime_t until)
{
	u64 skipped;

	if (*next > until)
		return 0;
	skipped = div64_u64(until - *next, sampler->period) + 1;
	*next += skipped * sampler->period;
	return skipped;
}

/*
 * No tick falls in the interrupt of another, so the time of a slow one would be shared
 * out among all that run on the CPU, and code that is slow to sample would read low.
 * The scheduler counts it as the interrupted thread's, and so does that thread's next
 * sample. Returns the time that the next interval counts from.
 */
static noinline ktime_t add_slow_time(struct sysprof_sampler *sampler,
				      struct sysprof_slow_time *slow, ktime_t due)
{
	u64 periods = div64_u64_rem(slow->ns, sampler->period, &slow->ns);

	sampler->weight += periods;
	return due + periods * sampler->period;
}

/* Returns the time of the next tick, which is after @end. */
static noinline ktime_t end_slow_tick(struct sysprof_sampler *sampler,
				      struct sysprof_slow_time *slow, ktime_t next, ktime_t start,
				      ktime_t end)
{
	u64 missed = skip_periods(sampler, &next, end - start > MAX_TICK_NS ? end : start);
	u64 overrun = skip_periods(sampler, &next, end);
	s64 rest = end - start - overrun * sampler->period;

	/* The next tick follows at once, so it can stand for these itself. */
	sampler->weight += overrun;
	if (sampler->session->waits) {
		sampler->weight += min_t(u64, missed, SYSPROF_MAX_WEIGHT / 4);
	} else {
		sampler->stats.counts[SYSPROF_MISSED] += missed;
		sampler->stats.counts[SYSPROF_TICKS] += missed;
	}
	if (rest <= 0 || rest >= TICK_NSEC)
		return next;
	/*
	 * If the scheduler's own tick falls in this time, the other tasks get as much at
	 * once, and no tick falls in that either. In so far, the shares are already even.
	 */
	rest -= div_u64(rest * rest, TICK_NSEC);
	if (slow->pid != current->pid)
		*slow = (struct sysprof_slow_time){ .pid = current->pid };
	slow->ns += rest;
	return next;
}

/* Returns the time that the next interval counts from. */
static noinline ktime_t note_delay(struct sysprof_sampler *sampler, struct pt_regs *regs,
				   ktime_t due, ktime_t now)
{
	sampler->stats.counts[SYSPROF_LATE]++;
	if (sampler->period <= 2 * MAX_ENTRY_NS)
		sysprof_charge_tick(&sampler->throttle, now, min_t(u64, now - due, MAX_ENTRY_NS));

	/*
	 * This time is not missed if a deferred walk has kept interrupts off, nor if
	 * threads' wall-clock time is wanted, which has passed for the current one too.
	 */
	if (sampler->session->waits ||
	    (now - due < MAX_TICK_NS && regs && !user_mode(regs) && sysprof_in_overhead(regs)))
		sampler->weight += min_t(u64, skip_periods(sampler, &due, now - sampler->period),
					 SYSPROF_MAX_WEIGHT / 2);
	return due;
}

static enum hrtimer_restart sysprof_tick(struct hrtimer *timer)
{
	struct sysprof_sampler *sampler = container_of(timer, struct sysprof_sampler, timer);
	ktime_t due = hrtimer_get_expires(timer), start = ktime_get(), end, next;
	struct sysprof_slow_time *slow = &sampler->slow[current->pid % SYSPROF_NR_SLOW];
	struct pt_regs *regs = get_irq_regs();

	raw_write_seqcount_begin(&sampler->seq);
	sampler->ops->prepare(sampler, start);
	if (unlikely(start - due > (s64)(sampler->period / 2)))
		due = note_delay(sampler, regs, due, start);
	if (unlikely(slow->ns >= sampler->period && slow->pid == current->pid))
		due = add_slow_time(sampler, slow, due);

	sampler->stats.counts[SYSPROF_TICKS] += sampler->weight;
	sysprof_take_sample(sampler, regs, start);
	if (unlikely(sampler->nr_queued))
		sysprof_wake_worker(sampler, start);

	end = ktime_get();
	sysprof_charge_tick(&sampler->throttle, end, end - start);
	next = next_tick(sampler, due, end);
	if (unlikely(next <= end || end - start > (s64)(sampler->period >> SLOW_SHIFT)))
		next = end_slow_tick(sampler, slow, next, start, end);
	raw_write_seqcount_end(&sampler->seq);

	hrtimer_set_expires(timer, next);
	return HRTIMER_RESTART;
}

/* These run on the timer's own CPU with interrupts off, so no tick is under way. */

struct timer_start {
	struct sysprof_sampler	*sampler;
	u64			period;
};

static void start_timer(void *data)
{
	struct timer_start *start = data;
	struct sysprof_sampler *sampler = start->sampler;
	ktime_t now = ktime_get();

	sampler->period = start->period;
	sampler->drift = 0;
	memset(sampler->slow, 0, sizeof(sampler->slow));
	sysprof_throttle_join(&sampler->throttle);
	sampler->reader_stride = 1;
	sampler->ops->start(sampler, now);
	sampler->ops->prepare(sampler, now);
	hrtimer_start(&sampler->timer, next_tick(sampler, now, now), HRTIMER_MODE_ABS_PINNED_HARD);
}

static void cancel_timer(void *data)
{
	struct sysprof_sampler *sampler = data;

	hrtimer_try_to_cancel(&sampler->timer);
}

/* This takes one call for each deferred sample, and one more. */
static void close_timer(void *data)
{
	struct sysprof_sampler *sampler = data;

	if (sysprof_flush_one(sampler))
		return;
	sampler->ops->stop(sampler);
	sampler->period = 0;
	sysprof_throttle_leave();
}

/**
 * sysprof_timer_start - start a sampler's timer
 * @sampler: a sampler whose period is 0
 * @cpu: its CPU, which the caller keeps online
 * @period: in nanoseconds
 *
 * Context: Process. The caller serializes the calls for one sampler.
 */
void sysprof_timer_start(struct sysprof_sampler *sampler, int cpu, u64 period)
{
	struct timer_start start = { .sampler = sampler, .period = period };

	smp_call_function_single(cpu, start_timer, &start, true);
}

/**
 * sysprof_timer_cancel - take no more ticks; sysprof_timer_close() must follow
 * @sampler: a sampler whose timer runs
 * @cpu: its CPU, which the caller keeps online
 *
 * Context: As for sysprof_timer_start().
 */
void sysprof_timer_cancel(struct sysprof_sampler *sampler, int cpu)
{
	smp_call_function_single(cpu, cancel_timer, sampler, true);
}

/**
 * sysprof_timer_close - write what is still deferred and the counts, and clear the period
 * @sampler: a sampler whose timer has been cancelled
 * @cpu: its CPU, which the caller keeps online
 *
 * Context: As for sysprof_timer_start().
 */
void sysprof_timer_close(struct sysprof_sampler *sampler, int cpu)
{
	while (sampler->period)
		smp_call_function_single(cpu, close_timer, sampler, true);
}

void sysprof_timer_init(struct sysprof_sampler *sampler)
{
	sampler->throttle.random = get_random_u32();
	hrtimer_init(&sampler->timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
	sampler->timer.function = sysprof_tick;
}
