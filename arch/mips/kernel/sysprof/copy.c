// SPDX-License-Identifier: GPL-2.0
/*
 * Copies of kernel stacks, for the walks that a tick has no time to finish.
 *
 * Finding one rule can take half a million instructions. The copy waits while that
 * is done with interrupts on, and is walked once its rules are in the cache.
 */
#include <linux/sched/task_stack.h>
#include <linux/string.h>
#include <linux/sysprof.h>
#include <linux/sysprof_unwind.h>

#include <asm/ptrace.h>

#include "recover.h"
#include "text.h"

/**
 * struct stack_copy - the live part of the stack that a tick interrupted
 * @stacks: where the stacks were
 * @syscall_pc: where the program made the system call that was under way, or 0
 * @syscall_sp: its stack pointer then
 * @low: where @regs was
 * @size: the bytes from @regs on
 * @regs: the interrupted registers, which the innermost frame follows
 */
struct stack_copy {
	struct sysprof_kernel_stacks	stacks;
	unsigned long			syscall_pc;
	unsigned long			syscall_sp;
	unsigned long			low;
	unsigned long			size;
	struct pt_regs			regs;
};

unsigned int sysprof_arch_copy_stack(struct pt_regs *regs, bool softirq, unsigned long *words,
				     unsigned int room)
{
	struct stack_copy *copy = (struct stack_copy *)words;
	const size_t header = offsetof(struct stack_copy, regs);
	const struct sysprof_kernel_stacks *stacks = &copy->stacks;
	unsigned long low = (unsigned long)regs, top;
	struct pt_regs *user = task_pt_regs(current);

	copy->syscall_pc = sysprof_in_syscall(user) ? instruction_pointer(user) : 0;
	copy->syscall_sp = user_stack_pointer(user);
	sysprof_kernel_stacks_of(&copy->stacks, current, softirq);
	top = low >= stacks->irq_low && low < stacks->irq_top ? stacks->irq_top : stacks->task_top;
	copy->low = low;
	copy->size = clamp(top - low, sizeof(*regs), room * sizeof(*words) - header);
	unsafe_memcpy(&copy->regs, regs, copy->size, /* the frames follow the registers */);
	return (header + copy->size) / sizeof(*words);
}

static enum sysprof_stop start_walk(struct sysprof_kernel_walk *walk, struct stack_copy *copy)
{
	*walk = (struct sysprof_kernel_walk){
		.stacks	= copy->stacks,
		.low	= copy->low,
		.size	= copy->size,
		.delta	= (unsigned long)&copy->regs - copy->low,
	};
	return sysprof_kernel_resume(walk, &copy->regs);
}

enum sysprof_stop sysprof_arch_walk_copy(unsigned long *words, unsigned long *frames,
					 unsigned int *nr, struct sysprof_frame *last)
{
	struct sysprof_kernel_walk walk;
	enum sysprof_stop stop = start_walk(&walk, (struct stack_copy *)words);

	walk.pcs = frames;
	walk.max = *nr;
	while (!stop)
		stop = sysprof_kernel_step(&walk);
	*nr = walk.nr;
	*last = walk.frame;
	return sysprof_kernel_verdict(&walk, stop);
}

void sysprof_arch_recover_from_copy(unsigned long *words, struct sysprof_frame *state)
{
	struct stack_copy *copy = (struct stack_copy *)words;
	struct sysprof_kernel_walk walk;

	if (copy->syscall_pc == state->pc && copy->syscall_sp == state->sp &&
	    !start_walk(&walk, copy))
		sysprof_recover_from_walk(&walk, state);
}
