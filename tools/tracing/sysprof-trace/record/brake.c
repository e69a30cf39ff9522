// SPDX-License-Identifier: GPL-2.0
/* Clears tracing_on from signal handlers. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#include "record/brake.h"

static atomic_int tracing_on = -1;
static pid_t awaited;
static bool has_timer;
static timer_t timer;

static void brake(void)
{
	int saved = errno;

	/* If this fails, so will the recorder's own write, which can say why. */
	if (tracing_on >= 0)
		write_all(tracing_on, "0", 1);
	errno = saved;
}

static void brake_at_signal(int signal, siginfo_t *info, void *context)
{
	(void)context;
	/* A shell that execs us leaves us its other children. */
	if (signal == SIGCHLD ? info->si_pid == awaited : info->si_code == SI_TIMER)
		brake();
}

static int set_timer(u64 deadline)
{
	struct sigevent event = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN };
	struct itimerspec when = {
		.it_value = { deadline / NSEC_PER_SEC, deadline % NSEC_PER_SEC },
	};

	has_timer = !timer_create(CLOCK_MONOTONIC, &event, &timer);
	if (!has_timer || timer_settime(timer, TIMER_ABSTIME, &when, NULL))
		return fail("cannot set a timer for --duration: %s", strerror(errno));
	return 0;
}

int brake_arm(struct instance *instance, pid_t command, u64 deadline)
{
	struct sigaction action = {
		.sa_sigaction	= brake_at_signal,
		.sa_flags	= SA_SIGINFO | SA_RESTART | SA_NOCLDSTOP,
	};

	tracing_on = tracefs_instance_file_open(instance->tracefs, "tracing_on",
						O_WRONLY | O_CLOEXEC);
	if (tracing_on < 0)
		return fail("cannot open the tracing file tracing_on: %s", strerror(errno));
	on_interrupt = brake;
	awaited = command;
	if (command)
		sigaction(SIGCHLD, &action, NULL);
	sigaction(SIGRTMIN, &action, NULL);
	return deadline == NO_DEADLINE ? 0 : set_timer(deadline);
}

void brake_disarm(void)
{
	int fd = atomic_exchange(&tracing_on, -1);

	if (fd >= 0)
		close(fd);
	if (has_timer)
		timer_delete(timer);
	has_timer = false;
}
