/* SPDX-License-Identifier: GPL-2.0 */
/* Threads that work beside a recording. */
#ifndef SYSPROF_TRACE_HELPER_THREAD_H
#define SYSPROF_TRACE_HELPER_THREAD_H

#include <pthread.h>
#include <stdbool.h>

struct helper_thread {
	pthread_t	thread;
	int		stop;	/* becomes readable when the thread is to return */
};

/* The thread takes no signals. */
bool helper_thread_start(struct helper_thread *helper, void *(*run)(void *data), void *data);

/* Sleeps for at most @ms, or for ever if it is -1, or until @fd is readable. False means stop. */
bool helper_thread_wait(const struct helper_thread *helper, int fd, int ms);

void helper_thread_stop(struct helper_thread *helper);

#endif /* SYSPROF_TRACE_HELPER_THREAD_H */
