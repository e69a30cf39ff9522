/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an architecture provides so that the current task's user stack can be
 * walked. Its <asm/sysprof_unwind.h> defines:
 *
 * SYSPROF_FRAME_POINTER
 *	True if a frame register points at the pair of the caller's frame
 *	register and the return address, in programs built that way.
 *
 * SYSPROF_TICK_BUDGET
 *	The work that one tick may spend on finding rules.
 *
 * SYSPROF_COPIES_STACKS
 *	True if that budget is for kernel code too. A walk of a kernel stack that
 *	ends with %SYSPROF_BUDGET is then finished by sysprof_arch_walk_copy().
 *
 * SYSPROF_PC_MODE
 *	Optional. The bit of an address that chooses between instruction sets.
 *
 * sysprof_untag(addr, limit)
 *	Optional. Strips tags and signatures from an address that a program has stored.
 *
 * void sysprof_first_frame(struct sysprof_frame *state, struct task_struct *task,
 *			    struct pt_regs *regs, bool resuming)
 *	Sets all of @state to the innermost frame. @resuming says that @task
 *	is on its way back to user mode, where all of @regs is saved.
 *
 * bool sysprof_read_reg(const struct sysprof_frame *state,
 *			unsigned int reg, unsigned long *val)
 *	A sysprof_reg_fn. Called with page faults disabled.
 *
 * bool sysprof_in_syscall(const struct pt_regs *regs)
 *	True if a system call that does not save all registers may be under way.
 *
 * unsigned long sysprof_mask_address(unsigned long addr, unsigned long limit)
 *	Returns an address that is below a frame's @limit, and keeps it out of the
 *	kernel under speculation, if get_user() does.
 *
 * unsigned long sysprof_thread_pointer(struct task_struct *task)
 *	With CONFIG_SYSPROF_LISTS: the base of the thread-local storage of a task
 *	that is the current one, or is in the kernel.
 *
 * bool sysprof_user_accessible(void)
 *	False while an interrupt must not read user memory.
 */
#ifndef _LINUX_SYSPROF_UNWIND_H
#define _LINUX_SYSPROF_UNWIND_H

#include <linux/sysprof_tables.h>
#include <linux/uaccess.h>

#include <asm/sysprof_unwind.h>

#ifndef SYSPROF_PC_MODE
#define SYSPROF_PC_MODE			0
#endif
#ifndef CONFIG_SYSPROF_LISTS
static inline unsigned long sysprof_thread_pointer(struct task_struct *task)
{
	return 0;
}
#endif
#ifndef sysprof_untag
static __always_inline unsigned long sysprof_untag(unsigned long addr, unsigned long limit)
{
	return addr;
}
#endif

/**
 * sysprof_find_rule - find the rule for an address
 * @code: the mapping that holds @pc
 * @tables: what sysprof_open_tables() made of it
 * @pc: the address
 * @interrupted: execution stopped at @pc; otherwise it is a return address
 * @rule: the result
 * @span: comes in as @pc alone; may be widened to addresses around it that
 *	have the same result, given the same @interrupted. MIPS allows NULL.
 *
 * The result must follow from the arguments and from what @code reads alone,
 * since it is cached.
 *
 * Context: Any. Sleeps only if @code->may_sleep.
 * Return: %SYSPROF_OK with a rule. %SYSPROF_ROOT, %SYSPROF_NO_RULE and
 * %SYSPROF_BAD_ADDRESS are facts about the code; the last takes @pc itself out
 * of the stack. After %SYSPROF_UNREADABLE, %SYSPROF_BUDGET and
 * %SYSPROF_UNFINISHED, a call that may sleep can still succeed.
 */
enum sysprof_stop sysprof_find_rule(struct sysprof_code *code,
				    const struct sysprof_tables *tables,
				    unsigned long pc, bool interrupted,
				    struct sysprof_rule *rule,
				    struct sysprof_span *span);

/* A sysprof_load_fn for the current task. Page faults must be disabled. */
static __always_inline bool sysprof_load_user(const struct sysprof_frame *state,
					      unsigned long addr, unsigned long *val)
{
	u32 narrow;

	if (state->word == sizeof(long)) {
		if (get_user(*val, (const unsigned long __user *)addr))
			return false;
		*val = sysprof_untag(*val, state->limit);
		return true;
	}
	if (get_user(narrow, (const u32 __user *)addr))
		return false;
	*val = narrow;
	return true;
}

#endif /* _LINUX_SYSPROF_UNWIND_H */
