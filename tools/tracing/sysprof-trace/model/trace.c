// SPDX-License-Identifier: GPL-2.0
/*
 * Holds back a trace's samples until they are explained. In a buffer that has
 * wrapped, what explains the oldest ones comes after them.
 */
#include <stdlib.h>

#include "model/trace.h"

#define FORMAT_VERSION	2
/* Past this, the oldest sample goes out with what is known. */
#define MAX_HELD_BYTES	(64 << 20)

struct held_tick {
	struct held_tick	*next;
	struct known_thread	*thread;
	u32			period;		/* 0 if none was known yet */
	bool			needs_modules;
	struct tick		tick;
};

struct trace *trace_new(struct sink *sink)
{
	struct trace *trace = xcalloc(1, sizeof(*trace));

	trace->sink = sink;
	trace->resolver = sink->resolver;
	metadata_init(&trace->metadata, sink);
	trace->names = names_new(&trace->metadata);
	trace->held_end = &trace->held;
	tally_begin(&trace->tally, sink);
	return trace;
}

static void release_blocked(struct trace *trace, struct sample *blocked)
{
	if (blocked->thread)
		sink_sample(trace->sink, blocked);
	blocked->thread = NULL;
}

/* A thread that was blocked and then runnable has two samples, both with the later time. */
static void place_sample(struct trace *trace, const struct sample *sample)
{
	struct sample *blocked;

	trace->blocked = xgrow(trace->blocked, &trace->nr_blocked, sample->cpu + 1,
			       sizeof(*blocked));
	blocked = &trace->blocked[sample->cpu];
	if (sample->state == STATE_RUNNABLE && sample->thread == blocked->thread &&
	    sample->time == blocked->time)
		blocked->time = sample_start(sample);
	release_blocked(trace, blocked);
	if (sample->state == STATE_BLOCKED)
		*blocked = *sample;
	else
		sink_sample(trace->sink, sample);
}

static bool deliver(struct trace *trace, const struct tick *tick, struct known_thread *thread,
		    u32 period, bool last_chance)
{
	const struct cpu_tally *tally = tally_cpu(&trace->tally, tick->cpu);
	struct sample sample;

	/* Where samples come with a context, one without has lost it. */
	if (tick->bare && trace->has_context) {
		trace->sink->totals->torn++;
		return true;
	}
	/* Where the entry with the period was overwritten, the next one has it. */
	period = period ?: tally->first_period;
	if (!period && !last_chance && (tally->gap || trace->tally.overwritten))
		return false;
	if (!names_sample(trace->names, tick, thread, last_chance, &sample))
		return false;
	sample.period = period ?: trace->tally.period;
	place_sample(trace, &sample);
	return true;
}

static size_t list_size(const struct tick *tick)
{
	return tick->list ? tick->nr_listed * sizeof(*tick->list) : 0;
}

static size_t held_size(const struct tick *tick)
{
	return offsetof(struct held_tick, tick) + tick_size(tick) + list_size(tick) +
	       (tick->named ? tick->nr_kernel * sizeof(*tick->named) : 0);
}

/* Samples stay in their order, so one that waits holds up the rest. */
static void release(struct trace *trace, size_t keep)
{
	struct held_tick *held;

	while ((held = trace->held)) {
		bool last_chance = trace->held_bytes > keep;

		if ((held->needs_modules && !last_chance) ||
		    !deliver(trace, &held->tick, held->thread, held->period, last_chance))
			return;
		trace->held = held->next;
		trace->held_bytes -= held_size(&held->tick);
		free(held);
	}
	trace->held_end = &trace->held;
}

void trace_tick(struct trace *trace, const struct tick *tick)
{
	struct known_thread *thread = metadata_thread(&trace->metadata, tick);
	struct cpu_tally *tally = tally_cpu(&trace->tally, tick->cpu);
	/* Nothing in a sample shows that a module's entry is missing. */
	bool needs_modules = tick->nr_kernel && !trace->metadata_whole[tick->cpu];
	u32 period = tally->period;
	struct held_tick *held;
	char *extra;

	/* The tracer's counts are of ticks alone. */
	tally->seen += !tick->overhead && tick_state(tick) == STATE_RUNNING;
	if (!trace->held && !needs_modules && deliver(trace, tick, thread, period, false))
		return;
	held = xmalloc(held_size(tick));
	held->next = NULL;
	held->thread = thread;
	held->period = period;
	held->needs_modules = needs_modules;
	memcpy(&held->tick, tick, tick_size(tick));
	extra = (char *)&held->tick + tick_size(tick);
	if (tick->list)
		held->tick.list = memcpy(extra, tick->list, list_size(tick));
	if (tick->named)
		held->tick.named = memcpy(extra + list_size(tick), tick->named,
					  tick->nr_kernel * sizeof(*tick->named));
	*trace->held_end = held;
	trace->held_end = &held->next;
	trace->held_bytes += held_size(tick);
	release(trace, MAX_HELD_BYTES);
}

void trace_overhead(struct trace *trace, u32 cpu, u64 time, u64 weight)
{
	struct tick tick = { .time = time, .cpu = cpu, .weight = weight, .overhead = true };

	if (is_weight(weight))
		trace_tick(trace, &tick);
	else
		trace->sink->totals->torn++;
}

void trace_kernel(struct trace *trace, u32 cpu, u32 version, struct machine machine)
{
	if (version > FORMAT_VERSION && !trace->sink->stopped)
		trace->sink->stopped =
			fail("the trace has format %u, which needs a later sysprof-trace", version);
	metadata_add_kernel(&trace->metadata, machine);
	trace->metadata_whole[cpu] = true;
	tally_preamble(&trace->tally, cpu);
}

void trace_lost(struct trace *trace, u32 cpu, u64 entries)
{
	trace->metadata_whole[cpu] = false;
	tally_gap(&trace->tally, cpu, entries);
}

void trace_flush(struct trace *trace)
{
	release(trace, 0);
	for (size_t cpu = 0; cpu < trace->nr_blocked; cpu++)
		release_blocked(trace, &trace->blocked[cpu]);
}

void trace_end(struct trace *trace)
{
	trace_flush(trace);
	tally_end(&trace->tally);
	names_free(trace->names);
	metadata_free(&trace->metadata);
	free(trace->blocked);
	free(trace);
}
