/* SPDX-License-Identifier: GPL-2.0 */
/* The walk of a user stack in the current address space. */
#ifndef _SYSPROF_WALK_H
#define _SYSPROF_WALK_H

#include <linux/sched/task_stack.h>

#include "lists.h"
#include "rules.h"
#include "stack.h"

/* What a walk that may not sleep is waiting for. */
enum sysprof_need {
	SYSPROF_NEED_NOTHING,
	SYSPROF_NEED_MAPPING,
	SYSPROF_NEED_RULE,
	SYSPROF_NEED_PAGE,
	SYSPROF_NEED_TASK,	/* state that only the task itself may look at */
};

/**
 * struct sysprof_walk - a walk, which can be interrupted and taken up again
 * @state: the next frame to record
 * @out: the frames so far
 * @task: whose stack it is
 * @recent: this CPU's recent steps, while the walk runs; NULL if they are of no use
 * @trail: with @recent, the trail that this CPU keeps for @task
 * @max: the depth limit
 * @by_frame_pointer: use no rule finder
 * @in_task: this is the task's own context, not an interrupt or the worker
 * @regs_final: waiting for the task would bring no more registers
 * @given: @answer is the one for @state
 * @replayed: the fast path has been taken, which does not follow every register
 * @no_replay: it has been undone, and is not to be taken again
 * @in_list: the stack has ended, and what is left is the program's own list
 * @need: why the walk returned before its end
 * @fault: the address that could not be read
 * @budget: the work left for finding rules without sleeping
 * @nr_before: the frames that had been recorded at @before
 * @before: where the fast path was first taken, if @replayed
 * @answer: the rule in hand
 */
struct sysprof_walk {
	struct sysprof_frame		state;
	struct sysprof_user_stack	*out;
	struct task_struct		*task;
	struct sysprof_recent		*recent;
	struct sysprof_trail		*trail;
	unsigned int			max;
	bool				by_frame_pointer;
	bool				in_task;
	bool				regs_final;
	bool				given;
	bool				replayed;
	bool				no_replay;
	bool				in_list;
	enum sysprof_need		need;
	unsigned long			fault;
	int				budget;
	unsigned int			nr_before;
	struct sysprof_frame		before;
	struct sysprof_answer		answer;
};

/**
 * sysprof_walk_start - empty a walk, but for the set of mappings that it has touched
 * @walk: with @state at the innermost frame, and @out set
 * @budget: the work that it may spend on finding rules by itself
 *
 * Context: Any.
 */
static __always_inline void sysprof_walk_start(struct sysprof_walk *walk, int budget)
{
	struct sysprof_user_stack *out = walk->out;

	walk->given = false;
	walk->replayed = false;
	walk->no_replay = false;
	walk->in_list = false;
	walk->need = SYSPROF_NEED_NOTHING;
	walk->budget = budget;
	out->stack.nr = 0;
	out->list.nr = 0;
	out->list.stop = SYSPROF_OK;
	out->limit = walk->state.limit;
	out->layout = NULL;
}

bool sysprof_walk_run(struct sysprof_walk *walk);
void sysprof_walk_give_up(struct sysprof_walk *walk, enum sysprof_stop stop);

#endif /* _SYSPROF_WALK_H */
