// SPDX-License-Identifier: GPL-2.0
/* The counts that go with samples, and the names of the reasons that a walk ends. */
#include <string.h>

#include "model/sample.h"
#include "resolve/object.h"

void add_counts(struct cpu_counts *sum, const struct cpu_counts *counts, int sign)
{
	sum->samples += sign * counts->samples;
	sum->softirq += sign * counts->softirq;
	sum->idle += sign * counts->idle;
	sum->filtered += sign * counts->filtered;
	sum->missed += sign * counts->missed;
	sum->throttled += sign * counts->throttled;
	sum->lost += sign * counts->lost;
}

static u64 part_of(u64 count, double part)
{
	double rounded = count * part + 0.5;

	return rounded < (double)count ? (u64)rounded : count;
}

struct cpu_counts counts_between(const struct stretch *stretch, u64 start, u64 end)
{
	const struct cpu_counts *all = &stretch->counts;
	double part;

	if (start <= stretch->start && stretch->end <= end)
		return *all;
	start = MAX(start, stretch->start);
	end = MIN(end, stretch->end);
	if (start >= end)
		return (struct cpu_counts){};

	part = (double)(end - start) / (stretch->end - stretch->start);
	return (struct cpu_counts){
		.samples	= part_of(all->samples, part),
		.softirq	= part_of(all->softirq, part),
		.idle		= part_of(all->idle, part),
		.filtered	= part_of(all->filtered, part),
		.missed		= part_of(all->missed, part),
		.throttled	= part_of(all->throttled, part),
		.lost		= part_of(all->lost, part),
	};
}

struct cpu_counts *totals_cpu(struct totals *totals, u32 cpu)
{
	if (cpu >= totals->nr_cpus) {
		totals->cpus = xrealloc(totals->cpus, cpu + 1, sizeof(*totals->cpus));
		while (totals->nr_cpus <= cpu)
			totals->cpus[totals->nr_cpus++] = (struct cpu_counts){};
	}
	return &totals->cpus[cpu];
}

static bool is_cut_in_jit(const struct sample *sample)
{
	const struct stack *stack = sample->stack;

	if (!stack || sample->user_stop <= STOP_DEPTH || sample->user_stop == STOP_UNFINISHED ||
	    sample->user_stop == STOP_UNKNOWN)
		return false;
	while (stack->caller)
		stack = stack->caller;
	return stack->frame->object->key.type == OBJECT_ANONYMOUS;
}

void totals_sample(struct totals *totals, const struct sample *sample, int sign)
{
	enum stop stop = sample_truncated(sample);

	if (sample->thread->context == CONTEXT_OVERHEAD) {
		totals->overhead_usec += sign * sample_usec(sample);
		return;
	}
	totals->samples += sign;
	if (sample->state == STATE_BLOCKED)
		totals->blocked_usec += sign * sample_usec(sample);
	else if (sample->state == STATE_RUNNABLE)
		totals->runnable_usec += sign * sample_usec(sample);
	else
		totals->usec += sign * sample_usec(sample);
	totals->cut_in_jit += sign * is_cut_in_jit(sample);
	if (stop)
		totals->cut[MIN(stop, STOP_UNKNOWN)] += sign;
	else
		totals->whole += sign;
}

struct totals totals_since(const struct totals *later, const struct totals *earlier)
{
	struct totals change = *later;

	change.samples -= earlier->samples;
	change.whole -= earlier->whole;
	for (enum stop stop = STOP_NONE; stop < NR_STOPS; stop++)
		change.cut[stop] -= earlier->cut[stop];
	change.cut_in_jit -= earlier->cut_in_jit;
	change.usec -= earlier->usec;
	change.blocked_usec -= earlier->blocked_usec;
	change.runnable_usec -= earlier->runnable_usec;
	change.overhead_usec -= earlier->overhead_usec;
	change.lost -= earlier->lost;
	change.overwritten -= earlier->overwritten;
	change.older -= earlier->older;
	change.missing -= earlier->missing;
	change.waits_lost -= earlier->waits_lost;
	change.throttled -= earlier->throttled;
	change.torn -= earlier->torn;
	totals_move_start(&change, earlier->end ?: later->start);
	change.duration -= earlier->duration;

	change.stretches = NULL;
	change.nr_stretches = 0;
	change.stretches_room = 0;
	change.cpus = xcalloc(later->nr_cpus, sizeof(*change.cpus));
	for (u32 cpu = 0; cpu < later->nr_cpus; cpu++) {
		change.cpus[cpu] = later->cpus[cpu];
		if (cpu < earlier->nr_cpus)
			add_counts(&change.cpus[cpu], &earlier->cpus[cpu], -1);
	}
	return change;
}

const char *state_name(enum state state)
{
	static const char * const names[NR_STATES] = { "running", "blocked", "runnable" };

	return names[state];
}

const char *mode_name(enum mode mode)
{
	static const char * const names[NR_MODES] = { "cpu", "wall", "off-cpu" };

	return names[mode];
}

const char *stop_name(enum stop stop)
{
	static const char * const names[NR_STOPS] = {
		[STOP_NONE]		= "none",
		[STOP_ROOT]		= "root",
		[STOP_DEPTH]		= "depth",
		[STOP_UNREADABLE]	= "unreadable",
		[STOP_NO_RULE]		= "no_rule",
		[STOP_NO_PROGRESS]	= "no_progress",
		[STOP_BUDGET]		= "budget",
		[STOP_BAD_ADDRESS]	= "bad_address",
		[STOP_UNFINISHED]	= "unfinished",
		[STOP_PROTECTED]	= "protected",
		[STOP_UNKNOWN]		= "unknown",
	};

	return names[MIN(stop, STOP_UNKNOWN)];
}

enum stop stop_named(const char *name, size_t len)
{
	enum stop stop = STOP_NONE;

	while (stop < STOP_UNKNOWN &&
	       (strncmp(stop_name(stop), name, len) || stop_name(stop)[len]))
		stop++;
	return stop;
}
