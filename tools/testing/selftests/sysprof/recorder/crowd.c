// SPDX-License-Identifier: GPL-2.0
/*
 * Many tasks, which say "ready" on standard output and end with their parent:
 *
 *   crowd busy N SECONDS   N threads that spin, 60 frames deep, for so long
 *   crowd idle N           N threads that sleep
 *   crowd family           a spinning child of a thread, and a spinning great-grandchild
 *   crowd relay N          N generations, each forked by the one before, which all stay
 */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

#include "selftest.h"

static pthread_barrier_t barrier;
static time_t end;

static void say_ready(void)
{
	puts("ready");
	fflush(stdout);
}

static __frame void burn(void)
{
	while (!end || time(NULL) < end) {
		for (int i = 0; i < 100000; i++)
			keep_frame();
	}
	_exit(0);
}

static __frame void nest(int depth)
{
	if (depth)
		nest(depth - 1);
	else if (end)
		burn();
	keep_frame();
}

static void *busy(void *unused)
{
	pthread_barrier_wait(&barrier);
	nest(60);
	return unused;
}

static void *idle(void *unused)
{
	pause();
	return unused;
}

/* Returns only in the child. */
static void hand_over(const char *name)
{
	if (fork())
		pause();
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	prctl(PR_SET_NAME, name);
}

static void *parent_thread(void *unused)
{
	hand_over("of_thread");
	burn();
	return unused;
}

static void start_threads(int nr, void *(*fn)(void *))
{
	pthread_attr_t small;
	pthread_t thread;

	pthread_attr_init(&small);
	pthread_attr_setstacksize(&small, 65536);
	while (nr--) {
		if (pthread_create(&thread, &small, fn, NULL))
			exit(1);
	}
}

int main(int argc, char **argv)
{
	int nr = argc > 2 ? atoi(argv[2]) : 0;

	if (!strcmp(argv[1], "busy")) {
		pthread_barrier_init(&barrier, NULL, nr + 1);
		start_threads(nr, busy);
		say_ready();
		end = time(NULL) + atoi(argv[3]);
		pthread_barrier_wait(&barrier);
	} else if (!strcmp(argv[1], "idle")) {
		start_threads(nr, idle);
		say_ready();
	} else if (!strcmp(argv[1], "family")) {
		start_threads(1, parent_thread);
		/* A name that looks like the fields after it in /proc/PID/stat. */
		hand_over("a) S 1 (b");
		hand_over("grandchild");
		hand_over("descendant");
		say_ready();
		burn();
	} else {
		say_ready();
		while (nr--) {
			usleep(5000);
			hand_over("relay");
		}
		prctl(PR_SET_NAME, "last");
		say_ready();
	}
	pause();
	return 0;
}
