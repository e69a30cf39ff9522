/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A thread that stops the sampling. The main thread cannot: reading symbols may keep
 * it from its loop for seconds, and in wall mode it must empty the buffers meanwhile.
 */
#ifndef SYSPROF_TRACE_STOPPER_H
#define SYSPROF_TRACE_STOPPER_H

#include <pthread.h>

#include "record/instance.h"

#define NO_DEADLINE	UINT64_MAX

/**
 * struct stopper - the thread, and what it waits for; there is one at a time
 * @instance: the instance to stop
 * @command: a pidfd whose process's exit stops it, or -1
 * @deadline: when to stop it at the latest, as now() counts
 * @done: an eventfd that becomes readable once the tracer has written its last entry
 * @timer: a timerfd for @deadline
 * @stop_time: 0 until the stop has begun; never after @deadline
 */
struct stopper {
	struct instance	*instance;
	int		command;
	u64		deadline;
	int		done;
	int		timer;
	atomic_ullong	stop_time;

	/* private: */
	pthread_t	thread;
	bool		is_running;
	int		error;
};

/* Set the first three members before. From here on, an interrupt stops the sampling too. */
int stopper_start(struct stopper *stopper);

/* Asks for the stop, and does not wait for it. A signal handler may call this. */
void stopper_request(void);

/* Asks for the stop, and waits. Fails if the stop did. Harmless if the thread never started. */
int stopper_finish(struct stopper *stopper);

#endif /* SYSPROF_TRACE_STOPPER_H */
