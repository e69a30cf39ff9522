// SPDX-License-Identifier: GPL-2.0
/* Waits for the end of a recording, and then stops its instance. */
#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "record/stopper.h"

#define STACK_SIZE	(256 * 1024)

/* An eventfd. It is global for the sake of signal handlers. */
static atomic_int stop_requests = -1;

void stopper_request(void)
{
	int saved = errno;

	eventfd_write(stop_requests, 1);
	errno = saved;
}

static void wait_for_end(const struct stopper *stopper)
{
	struct pollfd fds[] = {
		{ .fd = stop_requests, .events = POLLIN },
		{ .fd = stopper->command, .events = POLLIN },
		{ .fd = stopper->timer, .events = POLLIN },
	};

	while (poll(fds, ARRAY_SIZE(fds), -1) <= 0)
		;
}

/* A timeout of poll() would not count the time for which we are suspended. */
static int start_timer(struct stopper *stopper)
{
	struct itimerspec at = {};

	if (stopper->deadline != NO_DEADLINE) {
		at.it_value.tv_sec = MIN(stopper->deadline / NSEC_PER_SEC, INT_MAX);
		at.it_value.tv_nsec = stopper->deadline % NSEC_PER_SEC;
	}
	stopper->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC);
	if (stopper->timer < 0 || timerfd_settime(stopper->timer, TFD_TIMER_ABSTIME, &at, NULL))
		return fail("cannot set a timer: %s", strerror(errno));
	return 0;
}

static void *stop_at_end(void *data)
{
	struct stopper *stopper = data;
	u64 time;

	wait_for_end(stopper);
	time = now();
	stopper->stop_time = MIN(time, stopper->deadline);
	stopper->error = instance_stop(stopper->instance);
	eventfd_write(stopper->done, 1);
	return NULL;
}

static int create_thread(struct stopper *stopper)
{
	struct sched_param priority;
	pthread_attr_t attributes;
	sigset_t signals;
	int err;

	sigfillset(&signals);
	pthread_attr_init(&attributes);
	pthread_attr_setsigmask_np(&attributes, &signals);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	err = pthread_create(&stopper->thread, &attributes, stop_at_end, stopper);
	pthread_attr_destroy(&attributes);
	if (err)
		return fail("cannot start a thread: %s", strerror(err));
	/* It must get the CPU while we name an interval's samples, or the end would be late. */
	if (!sched_getparam(0, &priority) && priority.sched_priority) {
		priority.sched_priority++;
		pthread_setschedparam(stopper->thread, SCHED_FIFO, &priority);
	}
	return 0;
}

int stopper_start(struct stopper *stopper)
{
	stop_requests = eventfd(0, EFD_CLOEXEC);
	stopper->done = eventfd(0, EFD_CLOEXEC);
	if (stop_requests < 0 || stopper->done < 0)
		return fail("cannot make an eventfd: %s", strerror(errno));
	if (start_timer(stopper))
		return -1;
	on_interrupt = stopper_request;
	if (interrupted)
		stopper_request();
	stopper->is_running = !create_thread(stopper);
	return stopper->is_running ? 0 : -1;
}

int stopper_finish(struct stopper *stopper)
{
	if (!stopper->is_running)
		return 0;
	stopper_request();
	pthread_join(stopper->thread, NULL);
	stopper->is_running = false;
	close(atomic_exchange(&stop_requests, -1));
	close(stopper->done);
	close(stopper->timer);
	return stopper->error;
}
