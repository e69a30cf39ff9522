// SPDX-License-Identifier: GPL-2.0
/* Turns the signals that would end the program into a flag. */
#include "util/interrupt.h"
#include "util/types.h"

atomic_int interrupted, interrupted_by_kernel;
void (*on_interrupt)(void);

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
