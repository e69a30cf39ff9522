/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A profile adds up samples' time in a call tree, so its size follows the number
 * of distinct stacks. Every stack in it reads:
 *
 *	thread, [softirq] or [sysprof]
 *	[vm PID NAME], [vcpu N]		if it is a guest's
 *	[truncated: REASON]		if it is not whole
 *	user frames
 *	[truncated: REASON]		if the kernel's frames do not join them
 *	kernel frames
 *	[blocked] or [runnable]		if the thread was waiting
 */
#ifndef SYSPROF_TRACE_PROFILE_H
#define SYSPROF_TRACE_PROFILE_H

#include "profile/tree.h"

/* What a profile keeps apart although the names are the same. */
#define PROFILE_FILES		1
#define PROFILE_THREADS		2
#define PROFILE_ADDRESSES	8
/* Stacks begin below their thread, so that all threads share them. */
#define PROFILE_SHARED_STACKS	4
/* Stacks end at their thread. */
#define PROFILE_NO_STACKS	16
/* There is a second profile, with each thread's time and no stacks. */
#define PROFILE_THREAD_TIMES	32

/**
 * struct profile - samples, counted
 * @tree: the stacks, outermost first
 * @functions: by ID
 * @nr_functions: the length of @functions
 * @samples: how many were added to each side, without the tracer's overhead
 * @usec: the time of each side, with it
 * @squares: the sum of the squares of the samples' times; for a wait, of its periods'
 * @has_waits: some of that time is waiting
 * @nr_idle: the idle threads that were left out
 * @idle_usec: their time, which is not in @usec
 * @period: the shortest of any sample, in microseconds
 * @totals: for writers, what the traces held before filtering; set by the caller
 * @titles: for writers, what to call the traces; set by the caller
 * @threads: with %PROFILE_THREAD_TIMES, that profile
 * @input: the number of the file that samples now come from; set by the caller
 * @strings: text that lasts as long as the profile
 */
struct profile {
	struct tree		tree;
	struct function		**functions;
	u32			nr_functions;
	u64			samples[NR_SIDES];
	u64			usec[NR_SIDES];
	double			squares[NR_SIDES];
	bool			has_waits;
	u64			nr_idle;
	u64			idle_usec;
	u32			period;
	const struct totals	*totals[NR_SIDES];
	const char		*titles[NR_SIDES];
	struct profile		*threads;
	u32			input;
	struct strings		strings;

	/* private: */
	unsigned int		detail;
	enum side		side;
	struct map		by_name;
	size_t			functions_room;
	struct profile_memo	*memo;
};

/* The samples' sources must outlive the profile. Samples go to AFTER at first. */
struct profile *profile_new(unsigned int detail);
void profile_free(struct profile *profile);

/* Later samples go to @side. All samples between two calls come from one source. */
void profile_switch(struct profile *profile, enum side side);
/* Returns the call where the sample's stack ends; with shared stacks, perhaps the root. */
struct call *profile_add(struct profile *profile, const struct sample *sample);

/* The function that stands for a thread of the current source. */
const struct function *profile_thread(struct profile *profile, const struct thread *thread);

static inline bool profile_is_diff(const struct profile *profile)
{
	return profile->totals[BEFORE];
}

/* @usec as a percentage of the time of @side. */
static inline double profile_percent(const struct profile *profile, enum side side, u64 usec)
{
	return usec ? 100.0 * usec / profile->usec[side] : 0;
}

/* @usec as the nearest number of the profile's periods, which is what reports count in. */
static inline u64 profile_periods(const struct profile *profile, u64 usec)
{
	return usec ? (usec + profile->period / 2) / profile->period : 0;
}

#endif /* SYSPROF_TRACE_PROFILE_H */
