// SPDX-License-Identifier: GPL-2.0
/*
 * Runs a command, and writes how many microseconds passed and how many of them were
 * its own and its children's: stopwatch FILE COMMAND...
 */
#include <err.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long long microseconds(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000LL + time.tv_nsec / 1000;
}

int main(int argc, char **argv)
{
	long long start = microseconds(), elapsed, used;
	struct rusage usage;
	FILE *result;
	int status;

	if (argc < 3)
		errx(2, "usage: stopwatch FILE COMMAND...");
	if (!fork()) {
		execvp(argv[2], argv + 2);
		err(127, "%s", argv[2]);
	}
	if (wait3(&status, 0, &usage) < 0 || status)
		errx(1, "%s failed", argv[2]);
	elapsed = microseconds() - start;
	used = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000LL +
	       usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
	result = fopen(argv[1], "w");
	if (!result || fprintf(result, "%lld %lld\n", elapsed, used) < 0 || fclose(result))
		err(1, "%s", argv[1]);
	return 0;
}
