// SPDX-License-Identifier: GPL-2.0
/* A wait is counted on one CPU, so these move threads between two, and take one away. */
#include <unistd.h>

#include "timing.h"

#define CPU_ONLINE	"/sys/devices/system/cpu/cpu1/online"

static __frame void in_hops(void)
{
	for (int i = 0; i < 200; i++) {
		pin_to_cpu(0, i % 2);
		usleep(20000);
	}
}

static __frame void hop(void)
{
	timed(0, in_hops);
	keep_frame();
}

TEST(a_thread_that_moves_between_cpus_gets_its_time)
{
	struct trace *trace = profile_waits("wall", hop);

	check_time("in all", weigh_ms(trace, 0, ANY_STATE, NULL, IN_LIBC "in_hops timed ..."),
		   timings[0].wall_ns, 0);
	check_min(weigh_ms(trace, 0, BLOCKED, NULL, IN_LIBC "usleep in_hops ..."), 3900);
}

static __frame void sleep_on_cpu_1(void)
{
	pin_to_cpu(0, 1);
	pause();
	keep_frame();
}

TEST(a_sleep_is_counted_on_while_its_cpu_is_offline)
{
	pid_t pid = spawn(sleep_on_cpu_1);
	struct trace *trace;
	uint64_t start, ns;

	release(pid);
	sleep_ms(100);
	set("sysprof_mode", "wall");
	set("set_event_pid", "%d", pid);
	sampling_on();
	start = now_ns();
	sleep_ms(700);
	set(CPU_ONLINE, "0");
	sleep_ms(1500);
	set(CPU_ONLINE, "1");
	sleep_ms(700);
	ns = now_ns() - start;
	trace = stop_and_read();
	check_time("asleep", weigh_ms(trace, pid, BLOCKED, NULL, IN_LIBC "sleep_on_cpu_1" SPAWNED),
		   ns, 0);
	finish(pid);
}
