// SPDX-License-Identifier: GPL-2.0
/* Threads that work beside a recording. */
#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "resolve/helper-thread.h"

bool helper_thread_start(struct helper_thread *helper, void *(*run)(void *data), void *data)
{
	sigset_t all, before;
	int err;

	helper->stop = eventfd(0, EFD_CLOEXEC);
	if (helper->stop < 0)
		return false;
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &before);
	err = pthread_create(&helper->thread, NULL, run, data);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (err)
		close(helper->stop);
	return !err;
}

bool helper_thread_wait(const struct helper_thread *helper, int fd, int ms)
{
	struct pollfd fds[] = { { helper->stop, POLLIN, 0 }, { fd, POLLIN, 0 } };

	poll(fds, 2, ms);
	return !fds[0].revents;
}

void helper_thread_stop(struct helper_thread *helper)
{
	eventfd_write(helper->stop, 1);
	pthread_join(helper->thread, NULL);
	close(helper->stop);
}
