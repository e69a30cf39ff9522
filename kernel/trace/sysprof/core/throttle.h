/* SPDX-License-Identifier: GPL-2.0 */
/* The bound on the tracer's cost. All of this is for one CPU, with interrupts off. */
#ifndef _SYSPROF_THROTTLE_H
#define _SYSPROF_THROTTLE_H

#include <linux/ktime.h>
#include <linux/prandom.h>

/* The most ticks of which only one is taken. */
#define SYSPROF_MAX_STRIDE	1024
/* Unused share is kept for this long, which lets cold caches fill. */
#define SYSPROF_RESERVE_NS	(100 * NSEC_PER_MSEC)

/**
 * struct sysprof_throttle - what one sampler has spent, and how it thins its work
 * @paid_until: when all work so far will be within its share of the CPU
 * @walks_paid_until: the same for the deferred walks alone
 * @waits_paid_until: the same for the samples of waits, which are counted and not timed
 * @random: the state of sysprof_random()
 * @ticks_left: the ticks of the current group that follow the chosen one
 * @walks: the current group of ticks that need a deferred walk
 * @walks.size: the periods that they are to stand for
 * @walks.left: how many are still to come
 * @walks.chosen: the value of @walks.left at the period whose tick gets its walk
 * @walks.expires: when a group that has not filled up is abandoned
 */
struct sysprof_throttle {
	ktime_t		paid_until;
	ktime_t		walks_paid_until;
	ktime_t		waits_paid_until;
	u32		random;
	u32		ticks_left;
	struct {
		u32	size;
		u32	left;
		u32	chosen;
		ktime_t	expires;
	} walks;
};

/* A number below @limit. Unlike get_random_u32(), this takes no lock. */
static inline u32 sysprof_random(struct sysprof_throttle *throttle, u32 limit)
{
	throttle->random = next_pseudo_random32(throttle->random);
	return reciprocal_scale(throttle->random, limit);
}

/*
 * May an interrupt search for rules? Otherwise that is deferred, so that it thins
 * only the ticks that need it, and not those of every program.
 */
static inline bool sysprof_may_search(const struct sysprof_throttle *throttle, ktime_t now)
{
	return throttle->paid_until < now - SYSPROF_RESERVE_NS / 2;
}

void sysprof_throttle_join(struct sysprof_throttle *throttle);
void sysprof_throttle_leave(void);
void sysprof_charge_tick(struct sysprof_throttle *throttle, ktime_t end, u64 cost);
void sysprof_charge_walk(struct sysprof_throttle *throttle, ktime_t end, u64 cost);
u32 __sysprof_choose_tick(struct sysprof_throttle *throttle, ktime_t now, u64 period, u32 *stride);
u32 sysprof_choose_walk(struct sysprof_throttle *throttle, ktime_t now, u64 period, u32 weight);
u32 sysprof_choose_wait(struct sysprof_throttle *throttle, ktime_t now, u64 period, u32 weight,
			u16 *phase);

/**
 * sysprof_choose_tick - choose the next tick to take
 * @throttle: the sampler's
 * @now: the time
 * @period: in nanoseconds
 * @stride: take at most one tick in this many; on return, the chosen tick's weight
 *
 * Return: The number of ticks to skip before it.
 */
static inline u32 sysprof_choose_tick(struct sysprof_throttle *throttle, ktime_t now, u64 period,
				      u32 *stride)
{
	if (likely(*stride == 1 && !throttle->ticks_left && throttle->paid_until <= now))
		return 0;
	return __sysprof_choose_tick(throttle, now, period, stride);
}

#endif /* _SYSPROF_THROTTLE_H */
