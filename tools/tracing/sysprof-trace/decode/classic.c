// SPDX-License-Identifier: GPL-2.0
/*
 * Puts the classic stream's entries together. An entry that is out of place
 * tears its sample, and nothing counts again until the next one begins.
 */
#include <stdlib.h>

#include "decode/classic.h"

enum { OVERFLOW = -1, BEGIN, KERNEL_FRAME, USER_FRAME, END };

struct classic_cpu {
	enum { BETWEEN, HAS_CONTEXT, OPEN, OVERFLOWED, TORN } state;
	struct tick	tick;
};

static struct classic_cpu *get_cpu(struct classic *classic, u32 cpu)
{
	if (!classic->cpus[cpu])
		classic->cpus[cpu] = xcalloc(1, sizeof(**classic->cpus));
	return classic->cpus[cpu];
}

static void tear(struct classic *classic, u32 cpu)
{
	if (classic->cpus[cpu]->state != TORN)
		tally_torn(&classic->trace->tally, cpu);
	classic->cpus[cpu]->state = TORN;
}

void classic_break(struct classic *classic, u32 cpu)
{
	if (classic->cpus[cpu] && classic->cpus[cpu]->state != BETWEEN)
		tear(classic, cpu);
}

void classic_end(struct classic *classic)
{
	for (u32 cpu = 0; cpu < MAX_CPUS; cpu++) {
		classic_break(classic, cpu);
		free(classic->cpus[cpu]);
	}
}

void classic_context(struct classic *classic, const struct tick *tick)
{
	struct classic_cpu *cpu = get_cpu(classic, tick->cpu);

	classic_break(classic, tick->cpu);
	memcpy(&cpu->tick, tick, tick_size(tick));
	cpu->tick.named = NULL;
	cpu->state = HAS_CONTEXT;
	classic->trace->has_context = true;
}

static void begin(struct classic *classic, const struct tick *where, int pid)
{
	struct classic_cpu *cpu = classic->cpus[where->cpu];
	struct tick *tick = &cpu->tick;

	if (cpu->state != HAS_CONTEXT || tick->tid != pid) {
		classic_break(classic, where->cpu);
		memset(tick, 0, offsetof(struct tick, frames));
		tick->time = where->time;
		tick->cpu = where->cpu;
		tick->comm = where->comm;
		tick->tid = pid;
		tick->flags = pid ? 0 : TICK_SOFTIRQ;
		tick->bare = true;
	}
	cpu->state = OPEN;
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

static bool end(struct classic_cpu *cpu, s64 pid, s64 depth)
{
	struct tick *tick = &cpu->tick;
	enum stop stop = cpu->state == OVERFLOWED ? STOP_DEPTH : STOP_UNKNOWN;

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

void classic_entry(struct classic *classic, const struct tick *where, s64 arg1, s64 arg2, s64 arg3)
{
	struct classic_cpu *cpu = get_cpu(classic, where->cpu);
	bool open = cpu->state == OPEN;

	if (arg1 == BEGIN && !arg2) {
		begin(classic, where, arg3);
	} else if (open && where->tid == cpu->tick.tid &&
		   (arg1 == KERNEL_FRAME || arg1 == USER_FRAME)) {
		if (!add_frame(&cpu->tick, arg1, arg2, arg3))
			tear(classic, where->cpu);
	} else if (open && arg1 == OVERFLOW) {
		cpu->state = OVERFLOWED;
	} else if (arg1 == END) {
		if ((open || cpu->state == OVERFLOWED) && end(cpu, arg2, arg3))
			trace_tick(classic->trace, &cpu->tick);
		else
			tear(classic, where->cpu);
		cpu->state = BETWEEN;
	} else {
		tear(classic, where->cpu);
	}
}
