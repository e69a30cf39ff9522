// SPDX-License-Identifier: GPL-2.0
/*
 * Bounds the tracer's cost without moving a percentage.
 *
 * Skipping the ticks after an expensive sample would undercount expensive code.
 * Instead, ticks are taken in groups. A group's size is fixed before it begins,
 * one of its ticks is chosen at random, and that one weighs as much as the group.
 * Each tick then has an expected weight of 1, however the size adapts, and the
 * weights add up to the time that has passed.
 *
 * This is done twice: for all ticks, and again for those that turn out to need a
 * deferred walk. So a program that is expensive to sample is thinned, while its
 * neighbours on the CPU keep their full rate.
 */
#include <linux/math64.h>
#include <linux/percpu.h>

#include "throttle.h"

/*
 * Sampling gets a sixth of a CPU. That leaves room, below the promised quarter,
 * for the interrupt's entry and exit, which are not timed, and for the reserve.
 */
#define TOTAL_SHARE	6
/* Deferred walks slow down only some programs, so they get little of that. */
#define WALK_SHARE	20
/*
 * No one piece of work runs up a longer debt. If it took that long, a hypervisor
 * probably had the CPU for most of it, and paying for that would only blur the profile.
 */
#define MAX_DEBT_NS	(100 * NSEC_PER_MSEC)
/* A debt is paid over about this many groups, which keeps their sizes even. */
#define INSTALMENTS	4
#define MAX_WALK_GROUP	4096
/* A group of walks that has not filled up by then is given up. */
#define WALK_GROUP_NS	NSEC_PER_SEC
/* However many threads take turns, a CPU samples about this many waits in a period. */
#define WAITS_PER_PERIOD	4

/* The sessions that tick on a CPU divide its share between them. */
static DEFINE_PER_CPU(unsigned int, nr_ticking);

/**
 * sysprof_throttle_join - a sampler starts to tick on this CPU
 * @throttle: the sampler's, whose debts stand
 */
void sysprof_throttle_join(struct sysprof_throttle *throttle)
{
	__this_cpu_inc(nr_ticking);
	throttle->ticks_left = 0;
	throttle->walks.left = 0;
}

/**
 * sysprof_throttle_leave - undo sysprof_throttle_join()
 */
void sysprof_throttle_leave(void)
{
	__this_cpu_dec(nr_ticking);
}

static __always_inline void charge(ktime_t *paid_until, ktime_t end, u64 cost, unsigned int share)
{
	u64 debt = min_t(u64, cost * share, cost + MAX_DEBT_NS) * __this_cpu_read(nr_ticking);

	*paid_until = max_t(ktime_t, *paid_until, end - cost - SYSPROF_RESERVE_NS) + debt;
}

/**
 * sysprof_charge_tick - count the work of an interrupt
 * @throttle: the sampler's
 * @end: when the work ended
 * @cost: how long it took, in nanoseconds
 */
void sysprof_charge_tick(struct sysprof_throttle *throttle, ktime_t end, u64 cost)
{
	charge(&throttle->paid_until, end, cost, TOTAL_SHARE);
}

/**
 * sysprof_charge_walk - count the work of a deferred walk
 * @throttle: the sampler's
 * @end: when the work ended
 * @cost: how long it took, in nanoseconds
 */
void sysprof_charge_walk(struct sysprof_throttle *throttle, ktime_t end, u64 cost)
{
	charge(&throttle->paid_until, end, cost, TOTAL_SHARE);
	charge(&throttle->walks_paid_until, end, cost, WALK_SHARE);
}

/* The periods in a group that pays one instalment. */
static u32 group_size(ktime_t paid_until, ktime_t now, u64 period, u32 max)
{
	if (paid_until <= now)
		return 1;
	return min_t(u64, div64_u64(paid_until - now, INSTALMENTS * period) + 1, max);
}

u32 __sysprof_choose_tick(struct sysprof_throttle *throttle, ktime_t now, u64 period, u32 *stride)
{
	u32 size = max(*stride, group_size(throttle->paid_until, now, period, SYSPROF_MAX_STRIDE));
	u32 before = sysprof_random(throttle, size);
	u32 skip = throttle->ticks_left + before;

	throttle->ticks_left = size - 1 - before;
	*stride = size;
	return skip;
}

/* Counts @periods of the current group. Returns its size if the chosen one is among them. */
static u32 pass_periods(struct sysprof_throttle *throttle, u32 periods)
{
	bool chosen = throttle->walks.left - throttle->walks.chosen < periods;

	throttle->walks.left -= periods;
	return chosen ? throttle->walks.size : 0;
}

/**
 * sysprof_choose_walk - decide on a tick that needs a deferred walk
 * @throttle: the sampler's
 * @now: the time
 * @period: in nanoseconds
 * @weight: the tick's
 *
 * Return: Its new weight; 0 if it is to be skipped.
 */
u32 sysprof_choose_walk(struct sysprof_throttle *throttle, ktime_t now, u64 period, u32 weight)
{
	u32 part, size, earned;

	if (now > throttle->walks.expires)
		throttle->walks.left = 0;
	part = min(weight, throttle->walks.left);
	earned = pass_periods(throttle, part);
	weight -= part;
	if (!weight)
		return earned;

	size = group_size(throttle->walks_paid_until, now, period, MAX_WALK_GROUP);
	if (size <= weight)
		return earned + weight;
	throttle->walks.size = size;
	throttle->walks.left = size;
	throttle->walks.chosen = sysprof_random(throttle, size) + 1;
	throttle->walks.expires = now + WALK_GROUP_NS + size * period;
	return earned + pass_periods(throttle, weight);
}

/**
 * sysprof_choose_wait - decide on a wait that has ended
 * @throttle: the sampler's
 * @now: the time
 * @period: in nanoseconds
 * @weight: the periods that it lasted; not 0
 * @phase: how far its thread is through a group, of 2^16 parts; random at first
 *
 * A thread's short waits form groups of its own, so that its total stays true.
 *
 * Return: Its new weight; 0 if it is to be skipped.
 */
u32 sysprof_choose_wait(struct sysprof_throttle *throttle, ktime_t now, u64 period, u32 weight,
			u16 *phase)
{
	u32 size = group_size(throttle->waits_paid_until, now, period, MAX_WALK_GROUP);

	if (weight < size) {
		u32 reached = *phase + DIV_ROUND_CLOSEST(weight << 16, size);

		*phase = reached;
		if (reached <= U16_MAX)
			return 0;
		weight = size;
	}
	throttle->waits_paid_until = max_t(ktime_t, throttle->waits_paid_until,
					   now - SYSPROF_RESERVE_NS) + period / WAITS_PER_PERIOD;
	return weight;
}
