/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Which tasks are doing the profiler's own work, so that a tick does not charge it
 * to their programs. Such work may sleep and move, so the mark follows the task.
 */
#ifndef _SYSPROF_OVERHEAD_H
#define _SYSPROF_OVERHEAD_H

#include <linux/hash.h>
#include <linux/sched.h>

#define SYSPROF_OVERHEAD_BITS	8
#define SYSPROF_OVERHEAD_WAYS	4

extern struct task_struct *sysprof_overhead_tasks[][SYSPROF_OVERHEAD_WAYS];

static __always_inline struct task_struct **sysprof_overhead_ways(struct task_struct *task)
{
	return sysprof_overhead_tasks[hash_ptr(task, SYSPROF_OVERHEAD_BITS)];
}

/* Returns the mark, or NULL if there is no room, in which case the work goes unmarked. */
static __always_inline struct task_struct **sysprof_overhead_begin(void)
{
	struct task_struct **ways = sysprof_overhead_ways(current);
	unsigned int i;

	for (i = 0; i < SYSPROF_OVERHEAD_WAYS; i++)
		if (!cmpxchg(&ways[i], NULL, current))
			return &ways[i];
	return NULL;
}

static __always_inline void sysprof_overhead_end(struct task_struct **mark)
{
	barrier();
	if (mark)
		WRITE_ONCE(*mark, NULL);
}

static __always_inline bool sysprof_overhead_marked(struct task_struct *task)
{
	struct task_struct **ways = sysprof_overhead_ways(task);
	unsigned int i;

	for (i = 0; i < SYSPROF_OVERHEAD_WAYS; i++)
		if (READ_ONCE(ways[i]) == task)
			return true;
	return false;
}

#endif /* _SYSPROF_OVERHEAD_H */
