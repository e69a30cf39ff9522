// SPDX-License-Identifier: GPL-2.0
/*
 * The tick: a pinned, hard hrtimer for each sampler, with the jitter that keeps
 * it out of step with the work, and the throttle that bounds its cost.
 */
#include <linux/prandom.h>
#include <linux/random.h>
#include <linux/smp.h>

#include <asm/irq_regs.h>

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

/**
 * sysprof_timer_set - start a sampler's timer, stop it, or change its period
 * @sampler: the sampler
 * @cpu: its CPU, which the caller keeps online
 * @period: in nanoseconds; 0 stops the timer and flushes the parked samples
 *
 * Context: Process. The caller serializes the calls for one sampler.
 */
void sysprof_timer_set(struct sysprof_sampler *sampler, int cpu, u64 period)
{
	struct timer_change change = { .sampler = sampler, .period = period };

	while (period != sampler->period)
		smp_call_function_single(cpu, change_timer, &change, true);
}

void sysprof_timer_init(struct sysprof_sampler *sampler)
{
	sampler->random = get_random_u32();
	hrtimer_init(&sampler->timer, CLOCK_MONOTONIC, HRTIMER_MODE_ABS_PINNED_HARD);
	sampler->timer.function = sysprof_tick;
}
