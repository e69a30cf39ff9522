// SPDX-License-Identifier: GPL-2.0
/*
 * Puts the classic stream's entries together. An entry that is out of place
 * tears its sample, and nothing counts again until the next one begins.
 */
#include "model/trace.h"

enum { OVERFLOW = -1, BEGIN, KERNEL_FRAME, USER_FRAME, END };

static void tear(struct trace *trace, u32 number)
{
	struct trace_cpu *cpu = trace_cpu(trace, number);

	if (cpu->classic.state == TORN)
		return;
	trace->sink->totals->torn++;
	trace->tally.torn++;
	cpu->tally.seen++;
	cpu->classic.state = TORN;
}

void classic_break(struct trace *trace, u32 cpu)
{
	struct classic *classic = &trace_cpu(trace, cpu)->classic;

	if (classic->state != BETWEEN)
		tear(trace, cpu);
}

void classic_context(struct trace *trace, const struct tick *tick)
{
	struct classic *classic = &trace_cpu(trace, tick->cpu)->classic;

	classic_break(trace, tick->cpu);
	memcpy(&classic->tick, tick, tick_size(tick));
	classic->tick.named = NULL;
	classic->state = ANNOUNCED;
	trace->has_context = true;
}

static void begin(struct trace *trace, struct classic *classic, const struct tick *where, int pid)
{
	struct tick *tick = &classic->tick;

	if (classic->state != ANNOUNCED || tick->tid != pid) {
		classic_break(trace, where->cpu);
		memset(tick, 0, offsetof(struct tick, frames));
		tick->time = where->time;
		tick->cpu = where->cpu;
		tick->comm = where->comm;
		tick->tid = pid;
		tick->flags = pid ? 0 : TICK_SOFTIRQ;
		tick->bare = true;
	}
	classic->state = OPEN;
}

static bool add_frame(struct tick *tick, s64 kind, u64 addr, u64 place)
{
	unsigned int nr = tick->nr_kernel + tick->nr_user;

	if (nr == MAX_TICK_DEPTH || tick->flags & TICK_GUEST ||
	    (kind == KERNEL_FRAME ? tick->nr_user || place : !tick->nr_user && place))
		return false;
	tick->frames[nr] = addr;
	tick->nr_kernel += kind == KERNEL_FRAME;
	tick->nr_user += kind == USER_FRAME;
	return true;
}

/* A walk that ended for any reason but these has at least one frame. */
static bool frames_fit(unsigned int nr, enum stop stop)
{
	return stop == STOP_DEPTH || stop == STOP_UNFINISHED || stop == STOP_BAD_ADDRESS ||
	       !nr == (stop == STOP_NONE);
}

static bool end(struct classic *classic, s64 pid, s64 depth)
{
	struct tick *tick = &classic->tick;
	enum stop stop = classic->state == OVERFLOWED ? STOP_DEPTH : STOP_UNKNOWN;

	if (pid != tick->tid)
		return false;
	if (tick->flags & TICK_GUEST)
		return !depth;
	if (tick->bare && tick->nr_user)
		tick->user_stop = stop;
	else if (tick->bare)
		tick->kernel_stop = stop;
	return depth == tick->nr_kernel + tick->nr_user - !!tick->nr_user &&
	       (tick->bare || (frames_fit(tick->nr_kernel, tick->kernel_stop) &&
			       frames_fit(tick->nr_user, tick->user_stop)));
}

void classic_entry(struct trace *trace, const struct tick *where, s64 arg1, s64 arg2, s64 arg3)
{
	struct classic *classic = &trace_cpu(trace, where->cpu)->classic;
	bool open = classic->state == OPEN;

	if (arg1 == BEGIN && !arg2) {
		begin(trace, classic, where, arg3);
	} else if (open && where->tid == classic->tick.tid &&
		   (arg1 == KERNEL_FRAME || arg1 == USER_FRAME)) {
		if (!add_frame(&classic->tick, arg1, arg2, arg3))
			tear(trace, where->cpu);
	} else if (open && arg1 == OVERFLOW) {
		classic->state = OVERFLOWED;
	} else if (arg1 == END) {
		if ((open || classic->state == OVERFLOWED) && end(classic, arg2, arg3))
			trace_tick(trace, &classic->tick);
		else
			tear(trace, where->cpu);
		classic->state = BETWEEN;
	} else {
		tear(trace, where->cpu);
	}
}
