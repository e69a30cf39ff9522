/* SPDX-License-Identifier: GPL-2.0 */
/* Named samples and their totals: what the readers hand to profiles and writers. */
#ifndef SYSPROF_TRACE_SAMPLE_H
#define SYSPROF_TRACE_SAMPLE_H

#include "resolve/frame.h"

/* CPU numbers are below this. */
#define MAX_CPUS		8192
/* The most periods that the tracer lets one sample stand for. */
#define MAX_WEIGHT		(1 << 20)
/* The tracer's, in microseconds. */
#define DEFAULT_PERIOD		1000

/* Why a walk ended. The values are those of the trace format. */
enum stop {
	STOP_NONE,
	STOP_ROOT,
	STOP_DEPTH,
	STOP_UNREADABLE,
	STOP_NO_RULE,
	STOP_NO_PROGRESS,
	STOP_BUDGET,
	STOP_BAD_ADDRESS,
	STOP_UNFINISHED,
	STOP_PROTECTED,
	STOP_UNKNOWN,		/* the trace does not say */
	NR_STOPS
};

/* What a thread was doing. The values appear in captures. */
enum state {
	STATE_RUNNING,
	STATE_BLOCKED,
	STATE_RUNNABLE,
	NR_STATES
};

/* Which states were sampled. The values are those of the trace format. */
enum mode {
	MODE_CPU,
	MODE_WALL,
	MODE_OFF_CPU,
	NR_MODES
};

/**
 * struct sample - one tick, or one stretch of a wait; they come only roughly in order
 * @time: nanoseconds on the trace's clock; 0 if it has no time stamps. For a
 *	wait, the end of the stretch that it stands for.
 * @thread: never NULL
 * @stack: NULL if there are no frames at all
 * @cpu: below %MAX_CPUS
 * @weight: the periods that it stands for, 1 to %MAX_WEIGHT
 * @period: in microseconds; %DEFAULT_PERIOD if the trace does not say
 * @kernel_stop: why the kernel walk ended, an &enum stop
 * @user_stop: why the user walk ended
 * @state: an &enum state
 */
struct sample {
	u64			time;
	const struct thread	*thread;
	const struct stack	*stack;
	u32			cpu;
	u32			weight;
	u32			period;
	u8			kernel_stop;
	u8			user_stop;
	u8			state;
};

static inline bool is_weight(u64 weight)
{
	return weight >= 1 && weight <= MAX_WEIGHT;
}

/* The time that a sample stands for, in microseconds. */
static inline u64 sample_usec(const struct sample *sample)
{
	return (u64)sample->weight * sample->period;
}

static inline bool sample_waits(const struct sample *sample)
{
	return sample->state != STATE_RUNNING;
}

/* When a wait's stretch began. A tick is a moment. */
static inline u64 sample_start(const struct sample *sample)
{
	u64 length = sample_waits(sample) ? sample_usec(sample) * NSEC_PER_USEC : 0;

	return sample->time - MIN(length, sample->time);
}

/* Takes a sample, which is valid during the call. Anything but 0 stops the reading. */
typedef int (*sample_fn)(const struct sample *sample, void *data);

/* What became of a CPU's ticks. @softirq is a part of @samples; the rest are apart. */
struct cpu_counts {
	u64	samples;
	u64	softirq;
	u64	idle;
	u64	filtered;
	u64	missed;
	u64	throttled;
	u64	lost;
};

/* A CPU's counts between two times. */
struct stretch {
	u64			start;
	u64			end;
	u32			cpu;
	struct cpu_counts	counts;
};

/* The times of one file. They mean what those of &struct totals do. */
struct span {
	u64	start;
	u64	covered;
	u64	end;
};

/**
 * struct totals - the sums over all that a source has read, before any filter
 * @samples: samples delivered, without the tracer's overhead
 * @whole: those of them whose stacks reach their root
 * @cut: the others, by the reason
 * @cut_in_jit: those of the cut stacks that end in generated code
 * @usec: the CPU time that @samples stand for, in microseconds
 * @blocked_usec: the time that they stand for in which a thread was blocked
 * @runnable_usec: and that in which it waited for a CPU
 * @overhead_usec: that of the tracer's own work
 * @lost: samples that the tracer could not write, or that were overwritten unread
 * @overwritten: the part of @lost that came before the trace's oldest entries
 * @older: about how many of @samples come before @covered
 * @missing: samples that the tracer wrote, and that the file lacks with no word of it
 * @waits_lost: the periods of waiting that the tracer could not write
 * @throttled: ticks skipped to bound the tracer's cost
 * @torn: samples dropped because a part of them was missing or damaged
 * @start: the earliest time, in nanoseconds
 * @covered: if buffers have wrapped, the time from which all CPUs have their samples; or 0
 * @end: the latest time
 * @duration: the time that all CPUs cover; with several files, the sum of theirs
 * @wall_start: @start in nanoseconds since 1970, or 0 if that is not known
 * @host: the name of the machine, interned; or NULL
 * @period: the shortest time between ticks in microseconds, or 0 if the trace does not say
 * @longest_period: the longest
 * @mode: an &enum mode; with several files, the first that is not %MODE_CPU
 * @nr_cpus: the length of @cpus
 * @cpus: by CPU number; all zero for a CPU that the trace has no counts of
 * @last_file: the times of the file that was read last
 * @stretches: the counts as the files gave them; a live recording keeps none
 * @nr_stretches: how many
 * @stretches_room: how many fit
 */
struct totals {
	u64			samples;
	u64			whole;
	u64			cut[NR_STOPS];
	u64			cut_in_jit;
	u64			usec;
	u64			blocked_usec;
	u64			runnable_usec;
	u64			overhead_usec;
	u64			lost;
	u64			overwritten;
	u64			older;
	u64			missing;
	u64			waits_lost;
	u64			throttled;
	u64			torn;
	u64			start;
	u64			covered;
	u64			end;
	u64			duration;
	u64			wall_start;
	const char		*host;
	u32			period;
	u32			longest_period;
	u32			mode;
	u32			nr_cpus;
	struct cpu_counts	*cpus;
	struct span		last_file;
	struct stretch		*stretches;
	size_t			nr_stretches;
	size_t			stretches_room;
};

/* The counts of a CPU below %MAX_CPUS, for which room is made. */
struct cpu_counts *totals_cpu(struct totals *totals, u32 cpu);

/* Counts a sample, or takes it off if @sign is -1. */
void totals_sample(struct totals *totals, const struct sample *sample, int sign);

static inline bool totals_have_waits(const struct totals *totals)
{
	return totals->mode != MODE_CPU || totals->blocked_usec || totals->runnable_usec;
}

/* Notes a period that was in use; 0 is none. */
static inline void totals_period(struct totals *totals, u32 period)
{
	if (period && (!totals->period || period < totals->period))
		totals->period = period;
	totals->longest_period = MAX(totals->longest_period, period);
}

/* Sets the earliest time on both clocks. */
static inline void totals_move_start(struct totals *totals, u64 start)
{
	if (totals->wall_start && totals->start)
		totals->wall_start += start - totals->start;
	totals->start = start;
}

/*
 * What was added to @later since it was @earlier; with an all-zero @earlier, a
 * copy. The result has no stretches, and the caller frees its @cpus.
 */
struct totals totals_since(const struct totals *later, const struct totals *earlier);

/* The part of a stretch's counts that falls between two times, if they came evenly. */
struct cpu_counts counts_between(const struct stretch *stretch, u64 start, u64 end);

/* Adds @counts to @sum, or takes them off if @sign is -1. */
void add_counts(struct cpu_counts *sum, const struct cpu_counts *counts, int sign);

/* "running", "blocked" or "runnable". */
const char *state_name(enum state state);
/* As sysprof_mode has it. */
const char *mode_name(enum mode mode);

/* The name that the trace format gives to a reason, such as "no_rule". */
const char *stop_name(enum stop stop);
/* The reverse, for @len bytes. A name from a later release is %STOP_UNKNOWN. */
enum stop stop_named(const char *name, size_t len);

/* Why the stack is not whole, or %STOP_NONE if it is. */
static inline enum stop sample_truncated(const struct sample *sample)
{
	if (sample->kernel_stop > STOP_ROOT)
		return sample->kernel_stop;
	return sample->user_stop > STOP_ROOT ? sample->user_stop : STOP_NONE;
}

#endif /* SYSPROF_TRACE_SAMPLE_H */
