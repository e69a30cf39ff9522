// SPDX-License-Identifier: GPL-2.0
/* Rates and shares of time. These need a clock that counts instructions. */

#include "trace.h"

#define MSEC	1000000ULL

/* Waits until the cost of the first walks is paid off. */
static void start_and_settle(void)
{
	sampling_on();
	await_stat("idle", 1000);
}

static void check_rate(int period)
{
	long long wanted = 1000, before, missed, start, count;

	/* The module takes its settings when it starts, and then has its first walks anew. */
	if (using_module())
		sampling_off();
	set("sysprof_sample_period", "%d", period);
	if (using_module())
		start_and_settle();
	/* Only from here: the clock of an idle MIPS guest follows its host's, delays and all. */
	missed = stat_now("missed");
	before = stat_now("samples");
	start = now_ns();
	while (now_ns() - start < wanted * period * 1000ULL)
		spin(1000);
	count = stat_now("samples") - before;
	note("%lld samples in %lld periods of %d us", count, wanted, period);
	check_range(count, wanted - 30, wanted + 30);
	/* The first walks of new code can outlast ten periods. */
	check_range(stat_now("missed") - missed, 0, wanted / 50);
}

TEST(the_rate_follows_the_period)
{
	start_and_settle();
	check_rate(1000);
	check_rate(4000);
	set("sysprof_jitter", "0");
	check_rate(1500);
}

static void wait_until(uint64_t time)
{
	while (now_ns() < time)
		spin(100);
}

static __frame void first_fifth(uint64_t end)
{
	wait_until(end);
	keep_frame();
}

static __frame void the_rest(uint64_t end)
{
	wait_until(end);
	keep_frame();
}

static void repeat_at_the_period(void)
{
	for (uint64_t start = now_ns(); ; start += 2 * MSEC) {
		first_fifth(start + 2 * MSEC / 5);
		the_rest(start + 2 * MSEC);
	}
}

/* Returns how many of @total samples are in the first fifth. */
static int in_first_fifth(int *total)
{
	struct trace *trace;
	int first;

	set("sysprof_sample_period", "2000");
	trace = profile(spawn(repeat_at_the_period), 1000);
	first = weigh_samples(trace, NULL, "... first_fifth ...");
	*total = first + weigh_samples(trace, NULL, "... the_rest ...");
	return first;
}

TEST(jitter_sees_work_that_repeats_at_the_period)
{
	int total, first = in_first_fifth(&total);

	check_share("the first fifth", first, total, 20);
}

TEST(without_jitter_that_work_is_missed_or_inflated)
{
	int total, first;

	set("sysprof_jitter", "0");
	first = in_first_fifth(&total);
	check(first < total / 10 || first > total * 3 / 10, "%d of %d", first, total);
}

TEST_BOTH(the_throttle_leaves_three_quarters_of_the_cpu)
{
	uint64_t alone, took;

	alone = time_deep_spin(60000000);
	set("sysprof_sample_period", "100");
	sampling_on();
	took = time_deep_spin(60000000);
	sampling_off();
	note("sampling took %d%%", (int)(100 - 100 * alone / took));
	check_min(100 * alone / took, 75);
	check_min(stat_now("throttled"), 1000);
	check_min(stat_now("stop_depth"), 10);
	check_accounts();
}
