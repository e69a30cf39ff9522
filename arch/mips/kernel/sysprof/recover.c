// SPDX-License-Identifier: GPL-2.0
/*
 * Recovers the user's frame registers inside a system call.
 *
 * A system call leaves s8 and s1 in their registers, and kernel functions save
 * them as they need to. So their values in the frame of the entry code, which a
 * walk of the kernel stack ends at, are the program's.
 */
#include <linux/sched/task_stack.h>
#include <linux/sysprof.h>
#include <linux/sysprof_unwind.h>

#include "recover.h"

/* A system call is not this deep, so a walk that is has lost its way. */
#define MAX_FRAMES	128

/* The walk for the sample has just cached the rules that this one needs. */
#define SEARCH_BUDGET	32

/* Ends @walk, and gives @state the frame registers that it finds at the top of the stack. */
void sysprof_recover_from_walk(struct sysprof_kernel_walk *walk, struct sysprof_frame *state)
{
	enum sysprof_stop stop = SYSPROF_OK;
	unsigned long ignored;
	unsigned int i;

	walk->pcs = &ignored;
	walk->max = 1;
	for (i = 0; i < MAX_FRAMES && !stop; i++) {
		walk->nr = 0;
		stop = sysprof_kernel_step(walk);
	}
	walk->pcs = NULL;
	if (stop != SYSPROF_ROOT)
		return;
	memcpy(state->fp, walk->frame.fp, sizeof(state->fp));
	state->fp_known = walk->frame.fp_known;
}

void sysprof_arch_recover_regs(struct task_struct *task, struct pt_regs *regs,
			       struct sysprof_frame *state)
{
	struct sysprof_kernel_walk walk = { .budget = SEARCH_BUDGET };

	/* A new thread and sigreturn() leave the kernel with other values than the program's. */
	if (state->regs_partial && !state->fp_known && sysprof_in_syscall(task_pt_regs(task)) &&
	    !sysprof_kernel_start(&walk, task, regs, false))
		sysprof_recover_from_walk(&walk, state);
}
