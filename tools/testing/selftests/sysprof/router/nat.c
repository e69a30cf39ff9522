// SPDX-License-Identifier: GPL-2.0
/*
 * Forwards packets, and prints how many microseconds that took:
 *
 *	nat PACKETS [FOLDER]
 *
 * With a folder it is profiled meanwhile, into a 4 MB buffer with no reader, and
 * leaves there the files that sysprof-save.sh would put in its archive.
 */
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "network.h"

#define TRACING	"/sys/kernel/tracing/"

static void set(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY);

	if (write(fd, value, strlen(value)) < 0)
		err(2, "%s", path);
	close(fd);
}

static void copy(const char *from, const char *to, size_t most)
{
	int in = open(from, O_RDONLY | O_NONBLOCK), out = creat(to, 0644);
	static char page[4096];
	ssize_t len;

	for (; most && (len = read(in, page, most < sizeof(page) ? most : sizeof(page))) > 0;
	     most -= len)
		if (write(out, page, len) != len)
			err(2, "%s", to);
	close(in);
	close(out);
}

static void save(const char *folder)
{
	char name[128];
	glob_t found;

	if (chdir(folder) || mkdir("format", 0755) || mkdir("cpu0", 0755) ||
	    glob(TRACING "events/ftrace/s[py]*", 0, NULL, &found))
		err(2, "%s", folder);
	copy("/proc/self/exe", "elf_ident", 16);
	copy(TRACING "events/header_page", "header_page", -1);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		char from[256];

		snprintf(from, sizeof(from), "%s/format", found.gl_pathv[i]);
		snprintf(name, sizeof(name), "format/%s", basename(found.gl_pathv[i]));
		copy(from, name, -1);
	}
	copy(TRACING "sysprof_stats", "stats", -1);
	copy(TRACING "per_cpu/cpu0/stats", "buffer", -1);
	copy("/proc/meminfo", "memory", -1);
	copy(TRACING "per_cpu/cpu0/trace_pipe_raw", "cpu0/0", -1);
}

static long long microseconds(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * 1000000LL + time.tv_nsec / 1000;
}

int main(int argc, char **argv)
{
	long long start;

	if (argc < 2)
		errx(2, "usage: nat PACKETS [FOLDER]");
	network_create();
	if (argc > 2) {
		copy("/proc/meminfo", "memory-before", -1);
		set(TRACING "buffer_size_kb", "4096");
		set(TRACING "trace_clock", "mono");
		set(TRACING "sysprof_packed", "1");
		set(TRACING "current_tracer", "sysprof");
	}
	start = microseconds();
	forward(atol(argv[1]));
	printf("%lld\n", microseconds() - start);
	if (argc > 2) {
		set(TRACING "tracing_on", "0");
		save(argv[2]);
	}
	return 0;
}
