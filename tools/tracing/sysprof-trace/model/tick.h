/* SPDX-License-Identifier: GPL-2.0 */
/* A sample as the tracer wrote it, before it has names. */
#ifndef SYSPROF_TRACE_TICK_H
#define SYSPROF_TRACE_TICK_H

#include "model/sample.h"

#define MAX_TICK_DEPTH	512

/* The values are those of the trace format. */
#define TICK_SOFTIRQ	1
#define TICK_DEFERRED	2
#define TICK_GUEST	4
#define TICK_BLOCKED	8
#define TICK_RUNNABLE	16
#define TICK_LISTED	32

/* A frame of the list that an interpreter keeps. */
struct listed_frame {
	u64	code;
	u64	digest;
	u32	position;
	bool	marked;
};

/**
 * struct tick - see Documentation/trace/sysprof-format.rst for most of it
 * @time: in nanoseconds
 * @root: a guest's page-table root
 * @comm: the thread's name in ftrace's prefix, interned; or NULL
 * @named: the kernel frames that came with a name, and NULL for the others;
 *	or NULL
 * @list: its interpreter's frames, innermost first; or NULL
 * @cpu: below %MAX_CPUS
 * @space: the key of its mappings
 * @weight: the periods that it stands for, or 0 if the entry does not say
 * @tid: the thread
 * @vm: a guest's PID
 * @vcpu: and its vCPU
 * @nr_kernel: the number of kernel frames
 * @nr_user: the number of user frames
 * @nr_listed: the length of @list
 * @list_stop: why that ends
 * @kernel_stop: an &enum stop
 * @user_stop: likewise
 * @flags: TICK_*
 * @bare: a classic sample that no context entry came with
 * @overhead: it is a sysprof_overhead entry, with only a time, CPU and weight
 * @frames: the kernel frames, then the user frames, innermost first
 */
struct tick {
	u64			time;
	u64			root;
	const char		*comm;
	const struct frame	**named;
	const struct listed_frame *list;
	u32			cpu;
	u32			space;
	u32			weight;
	int			tid;
	int			vm;
	int			vcpu;
	u16			nr_kernel;
	u16			nr_user;
	u16			nr_listed;
	u8			list_stop;
	u8			kernel_stop;
	u8			user_stop;
	u8			flags;
	bool			bare;
	bool			overhead;
	u64			frames[MAX_TICK_DEPTH];
};

static inline enum state tick_state(const struct tick *tick)
{
	if (tick->flags & TICK_BLOCKED)
		return STATE_BLOCKED;
	return tick->flags & TICK_RUNNABLE ? STATE_RUNNABLE : STATE_RUNNING;
}

/* The bytes of @tick that are in use. */
static inline size_t tick_size(const struct tick *tick)
{
	return offsetof(struct tick, frames[tick->nr_kernel + tick->nr_user]);
}

#endif /* SYSPROF_TRACE_TICK_H */
