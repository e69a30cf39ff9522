// SPDX-License-Identifier: GPL-2.0
/* Two ways to tell that the kernel has lost memory. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "troubles.h"

#define KMEMLEAK	"/sys/kernel/debug/kmemleak"
#define STAT_REFRESH	"/proc/sys/vm/stat_refresh"

long long memory_kb(const char *name)
{
	char *text = read_file("/proc/meminfo", NULL), *line = strstr(text, name);
	long long size;

	check(line, "/proc/meminfo has no %s", name);
	size = atoll(line + strlen(name) + 1);
	free(text);
	return size;
}

long long kernel_memory_kb(void)
{
	set("/proc/sys/vm/drop_caches", "2");
	/* kfree_rcu() gathers its work for up to five seconds. */
	sleep_ms(6000);
	/* A kernel without SMP has nothing to refresh. */
	if (!access(STAT_REFRESH, F_OK))
		set(STAT_REFRESH, "1");
	return memory_kb("SUnreclaim") + memory_kb("VmallocUsed");
}

bool ask_kmemleak(void)
{
	const char *report;

	if (access(KMEMLEAK, R_OK))
		return false;
	/* It reports what is five seconds old, and the same in two scans. */
	sleep_ms(6000);
	set(KMEMLEAK, "scan");
	set(KMEMLEAK, "scan");
	report = read_file(KMEMLEAK, NULL);
	check(!*report, "%.4000s", report);
	return true;
}
