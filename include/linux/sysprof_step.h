/* SPDX-License-Identifier: GPL-2.0 */
/* The step that user and kernel walks are made of. This header also builds on a host. */
#ifndef _LINUX_SYSPROF_STEP_H
#define _LINUX_SYSPROF_STEP_H

#include <linux/sysprof_rule.h>

/**
 * struct sysprof_answer - what a rule finder has said of an address
 * @rule: how to step out of its frame
 * @stop: why there is no @rule, or %SYSPROF_OK
 */
struct sysprof_answer {
	struct sysprof_rule	rule;
	u8			stop;
};

/**
 * sysprof_step - record a frame, and move to its caller
 * @frame: the frame; unchanged unless the step succeeds
 * @answer: the rule for @frame->pc
 * @pcs: the addresses so far
 * @nr: how many there are
 * @max: the room in @pcs
 * @load: reads the stack
 * @reg: reads the other registers of an interrupted frame
 *
 * Context: Any in which the callbacks may be called.
 * Return: %SYSPROF_OK, or why the walk ends.
 */
static __always_inline enum sysprof_stop
sysprof_step(struct sysprof_frame *frame, const struct sysprof_answer *answer, unsigned long *pcs,
	     unsigned int *nr, unsigned int max, sysprof_load_fn load, sysprof_reg_fn reg)
{
	if (answer->stop == SYSPROF_BAD_ADDRESS)
		return SYSPROF_BAD_ADDRESS;
	if (*nr == max)
		return SYSPROF_DEPTH;
	pcs[(*nr)++] = frame->pc;
	if (answer->stop)
		return answer->stop;
	return sysprof_apply_rule(frame, &answer->rule, load, reg);
}

#endif /* _LINUX_SYSPROF_STEP_H */
