/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The sysprof tracer's dealings with the rest of the kernel: its hooks, and
 * the kernel stack walker that an architecture provides.
 */
#ifndef _LINUX_SYSPROF_H
#define _LINUX_SYSPROF_H

#include <linux/jump_label.h>
#include <linux/percpu.h>
#include <linux/sysprof_rule.h>

struct pt_regs;
struct task_struct;

/**
 * sysprof_arch_walk_kernel - walk the kernel stack that a tick interrupted
 * @regs: the interrupted registers, of kernel mode
 * @softirq: the work is done on the way out of an interrupt, whose entry is
 *	the root; what that interrupt interrupted is left out
 * @frames: the result, the interrupted address first
 * @nr: the room in @frames, at least 1; on return, how much of it is used
 *
 * Context: Hard interrupt.
 * Return: Why the walk ended. %SYSPROF_DEPTH only if there are more frames.
 */
enum sysprof_stop sysprof_arch_walk_kernel(struct pt_regs *regs, bool softirq,
					   unsigned long *frames, unsigned int *nr);

/**
 * sysprof_arch_walk_task - walk the kernel stack of a task that is switched out
 * @task: the task, which cannot run meanwhile
 * @frames: the result, from the scheduler outward
 * @nr: the room in @frames, at least 1; on return, how much of it is used
 *
 * Context: Interrupts off, perhaps under the scheduler's locks.
 * Return: As for sysprof_arch_walk_kernel().
 */
enum sysprof_stop sysprof_arch_walk_task(struct task_struct *task, unsigned long *frames,
					 unsigned int *nr);

/**
 * sysprof_arch_recover_regs - find the user registers that a system call did not save
 * @task: the current task, or one as for sysprof_arch_walk_task()
 * @regs: the interrupted registers; NULL if @task is switched out
 * @state: its innermost user frame, to add its frame registers to
 *
 * Optional. They are wherever the kernel's own functions have put them.
 *
 * Context: Interrupts off, perhaps under the scheduler's locks.
 */
void sysprof_arch_recover_regs(struct task_struct *task, struct pt_regs *regs,
			       struct sysprof_frame *state);

/* The next four are for an architecture with SYSPROF_COPIES_STACKS. */

/**
 * sysprof_arch_copy_stack - copy the kernel stack that a tick interrupted
 * @regs: as for sysprof_arch_walk_kernel()
 * @softirq: likewise
 * @words: the copy, aligned to 8 bytes; it may be moved
 * @room: the length of @words, at least 256; outer frames that do not fit are left out
 *
 * Context: Hard interrupt.
 * Return: How many words are used.
 */
unsigned int sysprof_arch_copy_stack(struct pt_regs *regs, bool softirq, unsigned long *words,
				     unsigned int room);

/**
 * sysprof_arch_walk_copy - walk a copy by the rules that are cached
 * @words: from sysprof_arch_copy_stack()
 * @frames: as for sysprof_arch_walk_kernel()
 * @nr: likewise
 * @last: the frame that the walk has ended at
 *
 * Context: Interrupts off.
 * Return: Why the walk ended; %SYSPROF_BUDGET if the rule for @last is not cached.
 */
enum sysprof_stop sysprof_arch_walk_copy(unsigned long *words, unsigned long *frames,
					 unsigned int *nr, struct sysprof_frame *last);

/**
 * sysprof_arch_recover_from_copy - sysprof_arch_recover_regs() by the rules that are cached
 * @words: from sysprof_arch_copy_stack()
 * @state: the task's innermost user frame, which lacks its frame registers
 *
 * Context: Interrupts off.
 */
void sysprof_arch_recover_from_copy(unsigned long *words, struct sysprof_frame *state);

/**
 * sysprof_arch_learn_rule - find and cache the rule for a kernel frame
 * @frame: from sysprof_arch_walk_copy(); only its address is used
 *
 * Context: Process. Does not sleep.
 */
void sysprof_arch_learn_rule(const struct sysprof_frame *frame);

/**
 * sysprof_arch_under_interrupt - was the code that a tick interrupted entered by an interrupt?
 * @regs: the interrupted registers, of kernel mode
 *
 * Only the module needs this, in place of sysprof_irq_exit().
 *
 * Context: Hard interrupt.
 */
bool sysprof_arch_under_interrupt(struct pt_regs *regs);

#ifdef CONFIG_SYSPROF_TRACER

DECLARE_STATIC_KEY_FALSE(sysprof_running);
DECLARE_PER_CPU(bool, sysprof_in_irq_exit);

void __sysprof_mm_release(void);

/**
 * sysprof_mm_release - finish the current task's deferred samples
 *
 * Exit and exec drop the address space before they run task work.
 *
 * Context: Process. May sleep.
 */
static inline void sysprof_mm_release(void)
{
	if (static_branch_unlikely(&sysprof_running))
		__sysprof_mm_release();
}

/**
 * sysprof_irq_exit - mark softirq work that the current task did not ask for
 * @begin: true before the work, false after it
 *
 * Context: Interrupts off.
 */
static __always_inline void sysprof_irq_exit(bool begin)
{
	if (static_branch_unlikely(&sysprof_running))
		__this_cpu_write(sysprof_in_irq_exit, begin);
}

#else

static inline void sysprof_mm_release(void) { }
static inline void sysprof_irq_exit(bool begin) { }

#endif /* CONFIG_SYSPROF_TRACER */

#endif /* _LINUX_SYSPROF_H */
