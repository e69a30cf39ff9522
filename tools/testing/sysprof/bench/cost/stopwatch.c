// SPDX-License-Identifier: GPL-2.0
/*
 * Runs a command, and writes how many microseconds passed and how many of them were
 * its own and its children's: stopwatch [-b] FILE COMMAND...
 *
 * With -b, only the time counts in which the first CPU was busy.
 */
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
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

static long long idle_microseconds(void)
{
	FILE *timers = fopen("/proc/timer_list", "r");
	char line[256];
	long long ns;

	while (timers && fgets(line, sizeof(line), timers)) {
		if (sscanf(line, " .idle_sleeptime : %lld", &ns) == 1) {
			fclose(timers);
			return ns / 1000;
		}
	}
	errx(1, "/proc/timer_list gives no idle time");
}

int main(int argc, char **argv)
{
	bool busy = argc > 1 && !strcmp(argv[1], "-b");
	long long idle = busy ? idle_microseconds() : 0, start = microseconds(), elapsed, used;
	struct rusage usage;
	FILE *result;
	int status;

	argv += busy;
	if (argc < 3 + busy)
		errx(2, "usage: stopwatch [-b] FILE COMMAND...");
	if (!fork()) {
		execvp(argv[2], argv + 2);
		err(127, "%s", argv[2]);
	}
	if (wait3(&status, 0, &usage) < 0 || status)
		errx(1, "%s failed", argv[2]);
	elapsed = microseconds() - start;
	if (busy)
		elapsed -= idle_microseconds() - idle;
	used = (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000LL +
	       usage.ru_utime.tv_usec + usage.ru_stime.tv_usec;
	result = fopen(argv[1], "w");
	if (!result || fprintf(result, "%lld %lld\n", elapsed, used) < 0 || fclose(result))
		err(1, "%s", argv[1]);
	return 0;
}
