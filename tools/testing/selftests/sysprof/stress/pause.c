// SPDX-License-Identifier: GPL-2.0
/* Needs a clock of instructions, and so slow a one that a single walk outlasts the pause. */
#include <unistd.h>

#include "troubles.h"

#define MSEC	1000000LL
/* The first walks spend the reserve, and run up the debt. */
#define WARM_UP	12
#define WALKS	30

/* To the program, a walk is a jump in the clock. */
static void watch_the_clock(void)
{
	uint64_t own = 0, last = now_ns();

	for (int walks = -WARM_UP; walks < WALKS; walks++) {
		uint64_t resumed = last, now;

		while ((now = now_ns()) - last < 50 * MSEC)
			last = now;
		own += walks < 0 ? 0 : last - resumed;
		last = now;
	}
	note("%lld ms of its own between two walks", own / WALKS / MSEC);
	check_range(own / WALKS / MSEC, 70, 130);
}

TEST(a_long_walk_is_paid_for_with_a_tenth_of_a_second)
{
	defeat_rule_cache();
	set("sysprof_sample_period", "10000");
	set("set_event_pid", "%d", getpid());
	sampling_on();
	descend(600, watch_the_clock);
}
