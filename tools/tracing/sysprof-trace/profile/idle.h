/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Most threads of a machine sleep in one place for the whole of a recording, and
 * each has as much wall-clock time as a busy one. This keeps them out of a profile.
 */
#ifndef SYSPROF_TRACE_PROFILE_IDLE_H
#define SYSPROF_TRACE_PROFILE_IDLE_H

#include "profile/profile.h"

/* Those of one source. All zero has seen none. */
struct idle_threads {
	/* private: */
	struct sleeper		*sleepers;	/* by thread ID */
	size_t			nr_sleepers;
	int			other_pid;	/* of any process but init */
	bool			has_init;
};

/* In place of profile_add(). A thread's samples are held back for as long as it seems idle. */
void idle_threads_add(struct idle_threads *idle, struct profile *profile,
		      const struct sample *sample);

/* Adds what is held back after all. Of a whole machine, it only counts it in the profile. */
void idle_threads_end(struct idle_threads *idle, struct profile *profile);

#endif /* SYSPROF_TRACE_PROFILE_IDLE_H */
