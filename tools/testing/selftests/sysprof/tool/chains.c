// SPDX-License-Identifier: GPL-2.0
/*
 * Spends 60, 30 and 10% of its user time in three chains, and some in the kernel
 * and the vDSO: chains MILLISECONDS [THREAD-NAME]
 * With UNTIL_SAMPLED in its environment, it goes on until as many samples have been
 * taken too. On a slow host, the throttle can hold back most of a short run's.
 */
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#include "selftest.h"

#ifdef OTHER
#define sixty	another_name
#endif

static __always_inline void count_down(int rounds)
{
	asm volatile("" : "+r" (rounds));
	while (rounds--)
		keep_frame();
}

static __frame void busy(int tenths)
{
	count_down(tenths * 20000);
}

#define SHARE(name, tenths)			\
	static __frame void name(void)		\
	{					\
		busy(tenths);			\
		keep_frame();			\
	}
SHARE(sixty, 6)
SHARE(thirty, 3)
SHARE(ten, 1)

static __frame void in_kernel(int fd)
{
	static char zeros[16384];

	if (read(fd, zeros, sizeof(zeros)) < 0)
		exit(1);
}

static __frame long milliseconds(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * 1000 + time.tv_nsec / 1000000;
}

static long long nanoseconds(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static long samples_in(const char *parent, const char *directory)
{
	char path[512];
	long samples;
	FILE *stats;

	snprintf(path, sizeof(path), "%s/%s/sysprof_stats", parent, directory);
	stats = fopen(path, "r");
	if (!stats)
		return 0;
	if (fscanf(stats, "samples %ld", &samples) != 1)
		exit(1);
	fclose(stats);
	return samples;
}

/* In the module's latest recording, and in all instances; ".." is the top one. */
static long samples_taken(void)
{
	long samples = samples_in("/sys/module/sysprof", "parameters");
	DIR *instances = opendir(TRACING "/instances");
	struct dirent *entry;

	if (!instances)
		exit(1);
	while ((entry = readdir(instances)))
		samples += samples_in(TRACING "/instances", entry->d_name);
	closedir(instances);
	return samples;
}

int main(int argc, char **argv)
{
	long length = atol(argv[1]), goal = getenv("UNTIL_SAMPLED") ? samples_taken() + length : 0;
	long end = milliseconds(CLOCK_PROCESS_CPUTIME_ID) + length;
	int fd = open("/dev/zero", O_RDONLY);

	if (argc > 2)
		prctl(PR_SET_NAME, argv[2]);
	for (;;) {
		long long start, until;

		if (milliseconds(CLOCK_PROCESS_CPUTIME_ID) >= end) {
			if (!goal || samples_taken() >= goal)
				return 0;
			end = milliseconds(CLOCK_PROCESS_CPUTIME_ID) + 100;
		}
		start = nanoseconds();
		sixty();
		thirty();
		ten();
		/* By the clock, since what a read costs beside a loop differs between hosts. */
		until = nanoseconds();
		until += (until - start) / 8;
		do
			in_kernel(fd);
		while (nanoseconds() < until);
		for (int i = 0; i < 300; i++)
			milliseconds(CLOCK_MONOTONIC_COARSE);
	}
}
