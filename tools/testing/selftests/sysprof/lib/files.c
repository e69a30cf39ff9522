// SPDX-License-Identifier: GPL-2.0
/* Reads and writes the tracing files. */
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "selftest.h"

int try_write(const char *path, const void *data, size_t len)
{
	int fd = open(control_path(path), O_WRONLY | O_TRUNC);
	int err = fd < 0 || write(fd, data, len) < 0 ? errno : 0;

	close(fd);
	return err;
}

void set(const char *path, const char *format, ...)
{
	char text[512];
	va_list args;
	int err;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	err = try_write(path, text, strlen(text));
	check(!err, "writing '%s' to %s: %s", text, path, strerror(err));
}

char *try_read(const char *path, size_t *len)
{
	int fd = open(control_path(path), O_RDONLY | O_NONBLOCK);
	size_t used = 0, size = 0;
	char *data = NULL;
	ssize_t got;

	if (fd < 0)
		return NULL;
	do {
		if (size - used < 4096) {
			size = size * 2 + 4096;
			data = realloc(data, size + 1);
			check(data, "no memory for %s", path);
		}
		got = read(fd, data + used, size - used);
		used += got > 0 ? got : 0;
	} while (got > 0);
	close(fd);
	if (got < 0 && errno != EAGAIN)
		return NULL;
	data[used] = 0;
	if (len)
		*len = used;
	return data;
}

char *read_file(const char *path, size_t *len)
{
	char *data = try_read(path, len);

	check(data, "%s: %m", path);
	return data;
}

long long stat_in(const char *stats, const char *name)
{
	size_t len = strlen(name);

	for (const char *at = stats; (at = strstr(at, name)); at += len)
		if ((at == stats || at[-1] == '\n') && at[len] == ' ')
			return atoll(at + len);
	fail("no line for '%s'", name);
}

long long stat_now(const char *name)
{
	char *stats = read_file("sysprof_stats", NULL);
	long long value = stat_in(stats, name);

	free(stats);
	return value;
}

void await_stat(const char *name, long long more)
{
	long long goal = stat_now(name) + more;

	while (stat_now(name) < goal)
		sleep_ms(25);
}

static long long sum(const char *stats, const char *names)
{
	long long total = 0;
	char *rest = strdupa(names);

	while (rest)
		total += stat_in(stats, strsep(&rest, " "));
	return total;
}

void check_accounts_in(const char *stats)
{
	struct utsname kernel;

	/* There, threads do all softirq work. */
	if (!uname(&kernel) && strstr(kernel.version, "PREEMPT_RT"))
		check_eq(stat_in(stats, "softirq"), 0);
	check_eq(stat_in(stats, "ticks"),
		 sum(stats, "samples idle filtered missed throttled lost pending"));
	check_eq(stat_in(stats, "samples"),
		 sum(stats, "user kernel softirq guest_user guest_kernel"));
	check_eq(stat_in(stats, "samples"),
		 sum(stats, "stop_root stop_depth stop_unreadable stop_no_rule stop_no_progress") +
		 sum(stats, "stop_budget stop_bad_address stop_unfinished stop_protected"));
}

void check_accounts(void)
{
	char *stats = read_file("sysprof_stats", NULL);

	check_accounts_in(stats);
	free(stats);
}
