// SPDX-License-Identifier: GPL-2.0
/*
 * Two threads that hold a lock across a slow call, for one second in all.
 * With an argument, they take two locks in opposite orders and never end.
 */
#include <pthread.h>
#include <unistd.h>

#include "selftest.h"

#define NR_REQUESTS	10

static pthread_mutex_t cache = PTHREAD_MUTEX_INITIALIZER, journal = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t both;

static __frame void checksum(void)
{
	for (int i = 0; i < 50000; i++)
		keep_frame();
}

static __frame void ask_backend(void)
{
	usleep(50000);
	keep_frame();
}

static __frame void refresh_cache(void)
{
	pthread_mutex_lock(&cache);
	ask_backend();
	pthread_mutex_unlock(&cache);
	keep_frame();
}

static __frame void *serve(void *unused)
{
	for (int i = 0; i < NR_REQUESTS; i++) {
		refresh_cache();
		checksum();
	}
	return unused;
}

static __frame void lock_both(pthread_mutex_t *first, pthread_mutex_t *second)
{
	pthread_mutex_lock(first);
	pthread_barrier_wait(&both);
	pthread_mutex_lock(second);
	keep_frame();
}

static __frame void *commit(void *unused)
{
	lock_both(&journal, &cache);
	return unused;
}

static __frame void *evict(void *unused)
{
	lock_both(&cache, &journal);
	return unused;
}

int main(int argc, char **argv)
{
	bool deadlock = argv[argc > 0];
	pthread_t thread;

	pthread_barrier_init(&both, NULL, 2);
	pthread_create(&thread, NULL, deadlock ? commit : serve, NULL);
	(deadlock ? evict : serve)(NULL);
	pthread_join(thread, NULL);
	return 0;
}
