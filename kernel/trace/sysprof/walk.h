/* SPDX-License-Identifier: GPL-2.0 */
/* The walk of the current task's user stack. */
#ifndef _SYSPROF_WALK_H
#define _SYSPROF_WALK_H

#include <linux/sched/task_stack.h>

#include "rules.h"
#include "sample.h"

/* The work that an interrupt may spend on finding rules, for one sample. */
#define SYSPROF_INTERRUPT_BUDGET	2048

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
 * @max: the depth limit
 * @by_frame_pointer: use no rule finder
 * @in_task: this is the task's own context, not an interrupt
 * @given: @rule is the answer for @state
 * @need: why the walk returned before its end
 * @fault: the stack address that could not be read
 * @budget: the work left for finding rules without sleeping
 * @rule: a rule that the cache may not hold
 */
struct sysprof_walk {
	struct unwind_user_state	state;
	struct sysprof_user_stack	*out;
	unsigned int			max;
	bool				by_frame_pointer;
	bool				in_task;
	bool				given;
	enum sysprof_need		need;
	unsigned long			fault;
	int				budget;
	struct sysprof_rule		rule;
};

/**
 * sysprof_walk_start - set a walk to the current task's innermost user frame
 * @walk: with @out, @max, @by_frame_pointer and @in_task set
 * @resuming: the task is on its way back to user mode
 *
 * Context: Any.
 */
static __always_inline void sysprof_walk_start(struct sysprof_walk *walk, bool resuming)
{
	struct sysprof_user_stack *out = walk->out;

	unwind_user_start(&walk->state, task_pt_regs(current), resuming);
	walk->given = false;
	walk->need = SYSPROF_NEED_NOTHING;
	walk->budget = walk->in_task ? 0 : SYSPROF_INTERRUPT_BUDGET;
	out->stack.nr = 0;
	out->limit = walk->state.limit;
	out->layout = NULL;
	bitmap_zero(out->touched, SYSPROF_MAX_MAPPINGS);
}

bool sysprof_walk_run(struct sysprof_walk *walk);
void sysprof_walk_give_up(struct sysprof_walk *walk, enum unwind_stop stop);

#endif /* _SYSPROF_WALK_H */
