// SPDX-License-Identifier: GPL-2.0
/* Memory, options' numbers, time and signals. */
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "util/util.h"

atomic_int interrupted, interrupted_by_kernel;
void (*on_interrupt)(void);

static void *must(void *memory)
{
	if (!memory) {
		fputs("sysprof-trace: out of memory\n", stderr);
		exit(EXIT_FAILURE);
	}
	return memory;
}

void *xmalloc(size_t size)
{
	return must(malloc(size ?: 1));
}

void *xcalloc(size_t nr, size_t size)
{
	return must(calloc(nr ?: 1, size ?: 1));
}

void *xrealloc(void *old, size_t nr, size_t size)
{
	return must(reallocarray(old, nr ?: 1, size ?: 1));
}

char *xstrdup(const char *string)
{
	return must(strdup(string));
}

char *xvasprintf(const char *fmt, va_list args)
{
	char *text;

	return must(vasprintf(&text, fmt, args) < 0 ? NULL : text);
}

char *xasprintf(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	return text;
}

void *xgrow(void *array, size_t *room, size_t need, size_t size)
{
	size_t old = *room;

	if (need <= old)
		return array;
	*room = MAX(need, old * 2);
	array = xrealloc(array, *room, size);
	memset((char *)array + old * size, 0, (*room - old) * size);
	return array;
}

int parse_number(const char *option, const char *arg, u64 min, u64 max, u64 *value)
{
	char *end;

	errno = 0;
	*value = strtoull(arg, &end, 10);
	if (!isdigit((u8)*arg) || *end || errno || *value < min || *value > max)
		return fail("%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'",
			    option, min, max, arg);
	return 0;
}

int parse_seconds(const char *option, const char *arg, u64 *nsec)
{
	char *end;
	double seconds = strtod(arg, &end);

	if (end == arg || *end || !(seconds >= 0 && seconds < 1e10))
		return fail("%s takes a number of seconds, such as 2.5, not '%s'", option, arg);
	*nsec = seconds * NSEC_PER_SEC + 0.5;
	return 0;
}

const struct option *join_options(const struct option *own, const struct option *more,
				  const struct option *yet_more)
{
	const struct option *tables[] = { own, more, yet_more };
	static struct option *all;
	size_t nr = 0;

	for (size_t i = 0; i < ARRAY_SIZE(tables) && tables[i]; i++) {
		for (const struct option *option = tables[i]; option->name; option++) {
			all = xrealloc(all, nr + 2, sizeof(*all));
			all[nr++] = *option;
		}
	}
	all[nr] = (struct option){};
	return all;
}

u64 now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
}

static void note_interrupt(int signal, siginfo_t *info, void *context)
{
	(void)context;
	interrupted_by_kernel = info->si_code == SI_KERNEL;
	interrupted = signal;
	if (on_interrupt)
		on_interrupt();
}

void catch_interrupts(void)
{
	static const int signals[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
	/* Without SA_RESTART, so that a read from a pipe gives up. */
	struct sigaction action = { .sa_sigaction = note_interrupt, .sa_flags = SA_SIGINFO }, old;

	for (size_t i = 0; i < ARRAY_SIZE(signals); i++) {
		sigaction(signals[i], &action, &old);
		/* nohup means it. */
		if (signals[i] == SIGHUP && old.sa_handler == SIG_IGN)
			sigaction(SIGHUP, &old, NULL);
	}
}
