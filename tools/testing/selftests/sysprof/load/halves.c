// SPDX-License-Identifier: GPL-2.0
/*
 * Spends one half of its CPU time in flat_half(), and the other in something that
 * is expensive to sample:
 *
 *	halves short|nested|deep|libraries MILLISECONDS
 *
 * The time of the processes that it starts is its own.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

#include "hop.h"
#include "selftest.h"

#define ROUNDS		2
#define NR_LIBRARIES	300
#define HOPS		20

static struct hop libraries[NR_LIBRARIES];

static long long cpu_us(void)
{
	struct rusage children;
	struct timespec own;

	clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &own);
	getrusage(RUSAGE_CHILDREN, &children);
	return (own.tv_sec + children.ru_utime.tv_sec + children.ru_stime.tv_sec) * 1000000LL +
	       own.tv_nsec / 1000 + children.ru_utime.tv_usec + children.ru_stime.tv_usec;
}

static __frame void burn(const struct hop *unused)
{
	(void)unused;
	for (int i = 0; i < 20000; i++)
		keep_frame();
}

static __frame void recurse(int levels)
{
	if (levels)
		recurse(levels - 1);
	else
		burn(NULL);
	keep_frame();
}

static void deep(void)
{
	recurse(490);
}

static void nested(void)
{
	recurse(60);
}

static void short_process(void)
{
	pid_t pid = vfork();

	if (!pid) {
		execl("./nothing", "nothing", NULL);
		_exit(1);
	}
	if (waitpid(pid, &pid, 0) < 0 || pid)
		errx(1, "cannot run ./nothing");
}

static void through_libraries(void)
{
	struct hop path[HOPS + 1] = { [HOPS] = { burn } };

	for (int i = 0; i < HOPS; i++)
		path[i] = libraries[random() % NR_LIBRARIES];
	path->call(path + 1);
}

static __frame void flat_half(long long until)
{
	while (cpu_us() < until)
		burn(NULL);
}

static __frame void other_half(void (*work)(void), long long until)
{
	while (cpu_us() < until)
		work();
}

int main(int argc, char **argv)
{
	void (*work)(void);
	long long begun = 0;

	if (argc != 3)
		errx(2, "usage: halves short|nested|deep|libraries MILLISECONDS");
	work = !strcmp(argv[1], "short") ? short_process :
	       !strcmp(argv[1], "nested") ? nested :
	       !strcmp(argv[1], "deep") ? deep : through_libraries;
	for (int i = 0; work == through_libraries && i < NR_LIBRARIES; i++)
		libraries[i] = load_hop("./hop.so", i);

	/* Starting up belongs to the other half. */
	for (int round = 0; round < ROUNDS; round++, begun = cpu_us()) {
		other_half(work, cpu_us() + atoi(argv[2]) * 1000LL / ROUNDS / 2);
		flat_half(2 * cpu_us() - begun);
	}
	return 0;
}
