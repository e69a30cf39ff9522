// SPDX-License-Identifier: GPL-2.0
/*
 * Spins under some calls, and prints how many microseconds that took:
 * nested CALLS MILLIONS-OF-ROUNDS [CPUS]
 */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "selftest.h"

static long microseconds(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

static __frame void nest(int calls, long rounds)
{
	if (calls > 1)
		nest(calls - 1, rounds);
	while (calls == 1 && rounds--)
		keep_frame();
	keep_frame();
}

static void share_out(int calls, long rounds, int cpus)
{
	cpu_set_t set;

	for (int cpu = 0; cpu < cpus; cpu++) {
		if (fork())
			continue;
		CPU_ZERO(&set);
		CPU_SET(cpu, &set);
		sched_setaffinity(0, sizeof(set), &set);
		nest(calls, rounds / cpus);
		_exit(0);
	}
	while (wait(NULL) > 0)
		;
}

int main(int argc, char **argv)
{
	long start, rounds = argc > 2 ? atol(argv[2]) * 1000000 : 0;

	if (!rounds)
		return 2;
	start = microseconds();
	if (argc > 3)
		share_out(atoi(argv[1]), rounds, atoi(argv[3]));
	else
		nest(atoi(argv[1]), rounds);
	printf("%ld\n", microseconds() - start);
	return 0;
}
