// SPDX-License-Identifier: GPL-2.0
/*
 * A timer that does next to nothing. Its cost is the floor under any profiler,
 * and how late it fires is how long something kept interrupts off.
 */
#include <linux/hrtimer.h>
#include <linux/module.h>

static int period_ns = NSEC_PER_MSEC, latest_ns;
module_param(period_ns, int, 0444);
module_param(latest_ns, int, 0644);
static bool watch;
module_param(watch, bool, 0444);

static struct hrtimer timer;

static enum hrtimer_restart tick(struct hrtimer *timer)
{
	if (watch) {
		latest_ns = max_t(int, latest_ns, ktime_get() - hrtimer_get_expires(timer));
		hrtimer_forward_now(timer, period_ns);
	} else {
		hrtimer_add_expires_ns(timer, period_ns);
	}
	return HRTIMER_RESTART;
}

static int __init probe_init(void)
{
	hrtimer_init(&timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	timer.function = tick;
	hrtimer_start(&timer, period_ns, HRTIMER_MODE_REL_PINNED_HARD);
	return 0;
}
module_init(probe_init);

static void __exit probe_exit(void)
{
	hrtimer_cancel(&timer);
}
module_exit(probe_exit);

MODULE_DESCRIPTION("An empty timer, for the sysprof tracer's benchmarks");
MODULE_LICENSE("GPL");
