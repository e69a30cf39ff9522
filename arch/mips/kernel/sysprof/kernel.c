// SPDX-License-Identifier: GPL-2.0
/*
 * The sysprof tracer's kernel stack walk.
 *
 * unwind_stack() needs KALLSYMS, and cannot tell reaching the root from getting
 * lost. This walk gets its rules from text.c, and needs to know only where the
 * entry code is.
 *
 * A wrong rule must do no harm: every read lies in the live part of this CPU's
 * interrupt stack or of the task's own.
 */
#include <linux/kallsyms.h>
#include <linux/sched/task_stack.h>
#include <linux/sysprof.h>
#include <linux/sysprof_unwind.h>

#include <asm/irq.h>

#include "kernel.h"
#include "text.h"

/* The work for finding the rules of a task that is switched out, whose walk cannot wait. */
#define TASK_BUDGET	8192

/* What kernel_entry leaves below the boot thread's registers. */
#define BOOT_ARG_SPACE	(4 * sizeof(long))

/**
 * sysprof_kernel_stacks_of - describe the stacks that a task's kernel frames can be on
 * @stacks: the result
 * @task: the current task, or one that is switched out and stays so
 * @softirq: as in &struct sysprof_kernel_stacks
 */
void sysprof_kernel_stacks_of(struct sysprof_kernel_stacks *stacks, struct task_struct *task,
			      bool softirq)
{
	stacks->task_low = (unsigned long)task_stack_page(task);
	stacks->task_top = (unsigned long)task_pt_regs(task);
	stacks->irq_low = (unsigned long)irq_stack[smp_processor_id()];
	stacks->irq_top = stacks->irq_low + IRQ_STACK_START;
	stacks->idle = is_idle_task(task);
	stacks->softirq = softirq;
}

/* Where @size bytes of the stack can be read; NULL if a copy does not have them. */
static __always_inline void *stack_bytes(const struct sysprof_kernel_walk *walk,
					 unsigned long addr, size_t size)
{
	return addr - walk->low <= walk->size - size ? (void *)addr + walk->delta : NULL;
}

static __always_inline bool read_stack(unsigned long addr, unsigned long limit, unsigned long *val)
{
	*val = READ_ONCE_NOCHECK(*(const unsigned long *)addr);
	return true;
}

/* The caller has checked the alignment, and the end of the stack. */
static __always_inline bool load_stack(const struct sysprof_frame *frame, unsigned long addr,
				       unsigned long *val)
{
	void *word = stack_bytes(container_of(frame, struct sysprof_kernel_walk, frame), addr,
				 sizeof(*val));

	return addr >= frame->sp && word && read_stack((unsigned long)word, frame->limit, val);
}

/* Confines the walk to the stack that its frame is on. */
static enum sysprof_stop enter_stack(struct sysprof_kernel_walk *walk)
{
	const struct sysprof_kernel_stacks *stacks = &walk->stacks;
	struct sysprof_frame *frame = &walk->frame;

	if (!IS_ALIGNED(frame->sp, sizeof(long)))
		return SYSPROF_UNREADABLE;
	if (frame->sp >= stacks->task_low && frame->sp <= stacks->task_top)
		frame->limit = stacks->task_top;
	else if (frame->sp >= stacks->irq_low && frame->sp <= stacks->irq_top)
		frame->limit = stacks->irq_top;
	else
		return SYSPROF_UNREADABLE;
	return SYSPROF_OK;
}

/**
 * sysprof_kernel_resume - move a walk to the frame that an exception has stopped
 * @walk: the walk
 * @regs: what the exception has saved
 *
 * Return: %SYSPROF_OK, or why no step can be made.
 */
enum sysprof_stop sysprof_kernel_resume(struct sysprof_kernel_walk *walk, struct pt_regs *regs)
{
	walk->frame = (struct sysprof_frame){
		.pc		= regs->cp0_epc,
		.sp		= regs->regs[GPR_SP],
		.fp		= { regs->regs[GPR_S8], regs->regs[GPR_S1] },
		.regs		= regs,
		.fp_known	= BIT(0) | BIT(1),
		.word		= sizeof(long),
		.interrupted	= true,
	};
	return enter_stack(walk);
}

/* Moves to the caller of resume(), which has saved the registers that it must preserve. */
static enum sysprof_stop resume_at_switch(struct sysprof_kernel_walk *walk,
					  struct task_struct *task)
{
	const struct thread_struct *thread = &task->thread;

	walk->frame = (struct sysprof_frame){
		.pc		= thread->reg31,
		.sp		= thread->reg29,
		.fp		= { thread->reg30, thread->reg17 },
		.regs		= task_pt_regs(task),
		.fp_known	= BIT(0) | BIT(1),
		.word		= sizeof(long),
	};
	return enter_stack(walk);
}

/**
 * sysprof_kernel_start - put a walk at the innermost frame of a live stack
 * @walk: the walk; the caller sets the room for its addresses, and its budget
 * @task: the current task, or one that is switched out and stays so
 * @regs: the interrupted registers of the first; NULL for the second
 * @softirq: as in &struct sysprof_kernel_stacks
 *
 * Return: %SYSPROF_OK, or why no step can be made.
 */
enum sysprof_stop sysprof_kernel_start(struct sysprof_kernel_walk *walk, struct task_struct *task,
				       struct pt_regs *regs, bool softirq)
{
	sysprof_kernel_stacks_of(&walk->stacks, task, softirq);
	walk->low = 0;
	walk->size = ULONG_MAX;
	walk->delta = 0;
	walk->nr = 0;
	return regs ? sysprof_kernel_resume(walk, regs) : resume_at_switch(walk, task);
}

/*
 * Wherever entry code makes a call or lets interrupts in, its stack pointer is
 * at the registers that it saved, or else at the top of the interrupt stack.
 */
static enum sysprof_stop leave_entry_code(struct sysprof_kernel_walk *walk)
{
	const struct sysprof_kernel_stacks *stacks = &walk->stacks;
	struct sysprof_frame *frame = &walk->frame;
	struct pt_regs *regs;

	if (frame->sp == stacks->irq_top) {
		if (stacks->softirq)
			return SYSPROF_ROOT;
		/* The interrupt's entry has left the task's stack pointer there. */
		if (!load_stack(frame, frame->sp, &frame->sp) || enter_stack(walk) ||
		    frame->limit != stacks->task_top)
			return SYSPROF_UNREADABLE;
	}
	/* A system call, an exception in user mode, or a new thread. */
	if (frame->sp == stacks->task_top)
		return SYSPROF_ROOT;

	regs = stack_bytes(walk, frame->sp, sizeof(*regs));
	if (!regs || frame->limit - frame->sp < sizeof(*regs))
		return SYSPROF_UNREADABLE;
	/* In kernel mode, an exception saves them just below the frame that it stopped. */
	if (regs->regs[GPR_SP] != frame->sp + sizeof(*regs) || user_mode(regs))
		return SYSPROF_NO_RULE;
	return sysprof_kernel_resume(walk, regs);
}

/**
 * sysprof_kernel_step - record a walk's frame, and move to its caller
 * @walk: the walk
 *
 * Return: %SYSPROF_OK, or why the walk ends.
 */
enum sysprof_stop sysprof_kernel_step(struct sysprof_kernel_walk *walk)
{
	struct sysprof_answer answer;

	if (sysprof_in_entry_text(walk->frame.pc)) {
		if (walk->nr == walk->max)
			return SYSPROF_DEPTH;
		walk->pcs[walk->nr++] = walk->frame.pc;
		return leave_entry_code(walk);
	}
	sysprof_text_rule(&walk->frame, &walk->budget, &answer);
	return sysprof_step(&walk->frame, &answer, walk->pcs, &walk->nr, walk->max, load_stack,
			    sysprof_read_reg);
}

static noinline void replay(struct sysprof_kernel_walk *walk, const struct sysprof_recent *recent)
{
	struct sysprof_replayed done;

	/* No kernel frame hangs on s1, which this loses, and no root is remembered. */
	sysprof_replay(recent, sysprof_text_owner(), NULL, &walk->frame, walk->pcs, NULL,
		       &walk->nr, walk->max, &done, read_stack);
}

/**
 * sysprof_kernel_verdict - say why a walk has ended
 * @walk: the walk
 * @stop: what its last step returned
 *
 * Nothing calls an idle thread's first function: start_kernel(), whose code is
 * long gone, or start_secondary(), whose frame is the stack's first.
 *
 * Return: @stop, or %SYSPROF_ROOT at such a function.
 */
enum sysprof_stop sysprof_kernel_verdict(const struct sysprof_kernel_walk *walk,
					 enum sysprof_stop stop)
{
	const struct sysprof_frame *frame = &walk->frame;

	if (stop > SYSPROF_DEPTH && walk->stacks.idle && frame->limit == walk->stacks.task_top &&
	    (is_kernel_inittext(frame->pc) || frame->limit - frame->sp <= BOOT_ARG_SPACE))
		return SYSPROF_ROOT;
	return stop;
}

static enum sysprof_stop walk_stack(struct task_struct *task, struct pt_regs *regs, bool softirq,
				    unsigned long *frames, unsigned int *nr)
{
	const struct sysprof_history *history = sysprof_history();
	struct sysprof_kernel_walk walk __uninitialized;
	enum sysprof_stop stop = sysprof_kernel_start(&walk, task, regs, softirq);

	walk.pcs = frames;
	walk.max = *nr;
	walk.budget = regs ? SYSPROF_TICK_BUDGET : TASK_BUDGET;
	if (unlikely(stop)) {
		frames[0] = walk.frame.pc;
		*nr = 1;
		return stop;
	}
	do {
		if (!walk.frame.interrupted && history)
			replay(&walk, history->steps);
		stop = sysprof_kernel_step(&walk);
	} while (!stop);
	*nr = walk.nr;
	return sysprof_kernel_verdict(&walk, stop);
}

enum sysprof_stop sysprof_arch_walk_kernel(struct pt_regs *regs, bool softirq,
					   unsigned long *frames, unsigned int *nr)
{
	return walk_stack(current, regs, softirq, frames, nr);
}

enum sysprof_stop sysprof_arch_walk_task(struct task_struct *task, unsigned long *frames,
					 unsigned int *nr)
{
	return walk_stack(task, NULL, false, frames, nr);
}
