// SPDX-License-Identifier: GPL-2.0
/*
 * A thread is idle if all its samples are blocked, with one stack, and not on a
 * disk. So is a deadlocked one, which is why only a whole machine's are left out.
 */
#include <stdlib.h>

#include "profile/idle.h"

#define INIT_PID	1

struct sleeper {
	struct sample	first;
	u64		periods;
	u64		samples;
	bool		active;
};

static bool waits_for_disk(const struct stack *stack)
{
	for (; stack && frame_in_kernel(stack->frame); stack = stack->caller) {
		if (starts_with(stack->frame->name, "io_schedule"))
			return true;
	}
	return false;
}

static bool stays_idle(const struct sleeper *sleeper, const struct sample *sample)
{
	const struct sample *first = &sleeper->first;

	if (sleeper->active || sample->state != STATE_BLOCKED)
		return false;
	if (!sleeper->periods)
		return !waits_for_disk(sample->stack);
	return sample->stack == first->stack && sample->period == first->period &&
	       sample->kernel_stop == first->kernel_stop && sample->user_stop == first->user_stop;
}

static void add_held(struct sleeper *sleeper, struct profile *profile)
{
	u64 samples = profile->samples[profile->side] + sleeper->samples;

	for (; sleeper->periods; sleeper->periods -= sleeper->first.weight) {
		sleeper->first.weight = MIN(sleeper->periods, MAX_WEIGHT);
		profile_add(profile, &sleeper->first);
	}
	profile->samples[profile->side] = samples;
	sleeper->samples = 0;
	sleeper->active = true;
}

void idle_threads_add(struct idle_threads *idle, struct profile *profile,
		      const struct sample *sample)
{
	const struct thread *thread = sample->thread;
	struct sleeper *sleeper;

	if (thread->pid == INIT_PID)
		idle->has_init = true;
	else if (thread->pid)
		idle->other_pid = thread->pid;

	idle->sleepers = xgrow(idle->sleepers, &idle->nr_sleepers, thread->id + 1,
			       sizeof(*sleeper));
	sleeper = &idle->sleepers[thread->id];
	if (stays_idle(sleeper, sample)) {
		sleeper->first = *sample;
		sleeper->periods += sample->weight;
		sleeper->samples++;
		return;
	}
	add_held(sleeper, profile);
	profile_add(profile, sample);
}

void idle_threads_end(struct idle_threads *idle, struct profile *profile)
{
	bool whole_machine = idle->has_init && idle->other_pid;

	for (size_t id = 0; id < idle->nr_sleepers; id++) {
		struct sleeper *sleeper = &idle->sleepers[id];

		if (!whole_machine) {
			add_held(sleeper, profile);
		} else if (sleeper->periods) {
			profile->nr_idle++;
			profile->idle_usec += sleeper->periods * sleeper->first.period;
			profile->samples[profile->side] += sleeper->samples;
		}
	}
	free(idle->sleepers);
	idle->sleepers = NULL;
	idle->nr_sleepers = 0;
}
