/* SPDX-License-Identifier: GPL-2.0 */
/* A walk of a kernel stack, frame by frame. All of this is for use with interrupts off. */
#ifndef _MIPS_SYSPROF_KERNEL_H
#define _MIPS_SYSPROF_KERNEL_H

#include <linux/sysprof_rule.h>

struct pt_regs;
struct task_struct;

/**
 * struct sysprof_kernel_stacks - where a walk may read
 * @task_low: the start of the task's stack
 * @task_top: its end, which is where the user's registers are
 * @irq_low: the start of this CPU's interrupt stack
 * @irq_top: its end
 * @idle: the task is an idle thread
 * @softirq: an interrupt's entry is the root
 */
struct sysprof_kernel_stacks {
	unsigned long	task_low;
	unsigned long	task_top;
	unsigned long	irq_low;
	unsigned long	irq_top;
	bool		idle;
	bool		softirq;
};

/**
 * struct sysprof_kernel_walk - a walk in progress
 * @frame: the next frame to record; its limit is the end of the stack that it is on
 * @stacks: the stacks
 * @low: only the addresses from here on can be read...
 * @size: ...and only this many; all of them, unless the stack is a copy
 * @delta: where a word of the stack is now, less where it was
 * @pcs: the addresses so far
 * @nr: how many there are
 * @max: the room in @pcs
 * @budget: the work left for finding rules
 */
struct sysprof_kernel_walk {
	struct sysprof_frame		frame;
	struct sysprof_kernel_stacks	stacks;
	unsigned long			low;
	unsigned long			size;
	unsigned long			delta;
	unsigned long			*pcs;
	unsigned int			nr;
	unsigned int			max;
	int				budget;
};

void sysprof_kernel_stacks_of(struct sysprof_kernel_stacks *stacks, struct task_struct *task,
			      bool softirq);
enum sysprof_stop sysprof_kernel_resume(struct sysprof_kernel_walk *walk, struct pt_regs *regs);
enum sysprof_stop sysprof_kernel_start(struct sysprof_kernel_walk *walk, struct task_struct *task,
				       struct pt_regs *regs, bool softirq);
enum sysprof_stop sysprof_kernel_step(struct sysprof_kernel_walk *walk);
enum sysprof_stop sysprof_kernel_verdict(const struct sysprof_kernel_walk *walk,
					 enum sysprof_stop stop);

#endif /* _MIPS_SYSPROF_KERNEL_H */
