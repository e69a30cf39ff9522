/* SPDX-License-Identifier: GPL-2.0 */
/* What a rule with SYSPROF_RULE_GO says. sysprof_go_step() is in <linux/sysprof_rule.h>. */
#ifndef _SYSPROF_GO_STEP_H
#define _SYSPROF_GO_STEP_H

/*
 * The start of the runtime's "g", in words. There is one for each goroutine, and one
 * for the stack of each thread. This much of it has not changed since Go 1.4.
 */
enum {
	GO_G_STACK_END = 1,
	GO_G_M = 6,		/* its thread, which begins with a pointer to its own g */
	GO_G_SP,		/* where it was left */
	GO_G_PC,
};

/**
 * enum sysprof_go_way - how to get to the caller
 * @GO_TO_GOROUTINE: the frame is where the thread's goroutine was left
 * @GO_TO_STOPPED: the caller's own frame is there. @ra_off is the offset in the g
 *	of its link register, if there is one.
 * @GO_TO_THREAD: the frame is where the thread's own stack was left
 * @GO_FROM_C: the two @go_slots hold a g, and the frame's depth in its stack
 * @GO_TO_INTERRUPTED: the frame is here, but the caller was interrupted. Its
 *	link register, if there is one, lies between the two.
 *
 * The rest of the rule is for stepping out of the frame once it is found, except
 * that @fp[1] names the register that holds a g.
 */
enum sysprof_go_way {
	GO_TO_GOROUTINE,
	GO_TO_STOPPED,
	GO_TO_THREAD,
	GO_FROM_C,
	GO_TO_INTERRUPTED,
};

#endif /* _SYSPROF_GO_STEP_H */
