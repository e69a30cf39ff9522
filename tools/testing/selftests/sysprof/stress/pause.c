// SPDX-License-Identifier: GPL-2.0
/* Needs a clock of instructions, and so slow a one that a single walk outlasts the pause. */
#include <unistd.h>

#include "troubles.h"

#define MSEC	1000000LL

/* To the program, a walk is a jump in the clock. */
static void watch_the_clock(void)
{
	uint64_t resumed = 0, last = now_ns();

	for (int walks = 0; walks < 6; last = now_ns()) {
		uint64_t now;

		while ((now = now_ns()) - last < 50 * MSEC)
			last = now;
		note("%lld ms of its own, then a walk of %lld ms",
		     resumed ? (last - resumed) / MSEC : 0, (now - last) / MSEC);
		/* The first walks spend the reserve. */
		if (++walks > 2)
			check_range((last - resumed) / MSEC, 50, 150);
		resumed = now;
	}
}

TEST(a_long_walk_stops_the_ticks_for_a_tenth_of_a_second)
{
	defeat_rule_cache();
	/* Ticks during a walk are written after it, and are paid for on top. */
	set("sysprof_sample_period", "10000");
	set("set_event_pid", "%d", getpid());
	set("current_tracer", "sysprof");
	descend(600, watch_the_clock);
}
