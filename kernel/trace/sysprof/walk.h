/* SPDX-License-Identifier: GPL-2.0 */
/* The walk of the current task's user stack. */
#ifndef _SYSPROF_WALK_H
#define _SYSPROF_WALK_H

#include "rules.h"
#include "sample.h"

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

void sysprof_walk_start(struct sysprof_walk *walk, bool resuming);
bool sysprof_walk_run(struct sysprof_walk *walk);
void sysprof_walk_give_up(struct sysprof_walk *walk, enum unwind_stop stop);

#endif /* _SYSPROF_WALK_H */
