/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What an architecture provides so that the current task's user stack can be
 * walked. Its <asm/unwind_user.h> defines:
 *
 * struct unwind_user_tables
 *	What its rule finder remembers about one mapping. Plain data, which is
 *	copied and never freed. It may be empty.
 *
 * UNWIND_USER_FRAME_POINTER
 *	True if a frame register points at the pair of the caller's frame
 *	register and the return address, in programs built that way.
 *
 * void unwind_user_start(struct unwind_user_state *state,
 *			  struct pt_regs *regs, bool resuming)
 *	Sets all of @state to the innermost frame. @resuming says that the task
 *	is on its way back to user mode, where all of @regs is saved.
 *
 * bool unwind_user_reg(const struct unwind_user_state *state,
 *			unsigned int reg, unsigned long *val)
 *	An unwind_reg_fn. Called with page faults disabled.
 *
 * unsigned long *unwind_user_chain(struct unwind_user_state *state,
 *		unsigned long *next, const unsigned long *end,
 *		unsigned long start, unsigned long size)
 *	Optional. Steps out of frames of the kernel's word size by frame pointer,
 *	for as long as that is plain and their addresses are among the @size at
 *	@start. Stores the addresses from @next on, and returns where they end.
 *	Moves @state's pc, sp and first frame register to the next frame.
 *
 * bool unwind_user_accessible(void)
 *	False while an interrupt must not read user memory.
 */
#ifndef _LINUX_UNWIND_USER_H
#define _LINUX_UNWIND_USER_H

#include <linux/uaccess.h>
#include <linux/unwind_user_rule.h>

#include <asm/unwind_user.h>

#ifndef unwind_user_chain
static inline unsigned long *unwind_user_chain(struct unwind_user_state *state, unsigned long *next,
					       const unsigned long *end, unsigned long start,
					       unsigned long size)
{
	return next;
}
#endif

/**
 * unwind_user_open - look at a mapping for the first time
 * @tables: zeroed; to fill in
 * @code: the mapping
 *
 * Context: Process. May sleep.
 */
void unwind_user_open(struct unwind_user_tables *tables, struct unwind_user_code *code);

/**
 * unwind_user_frame - find the rule for an address
 * @code: the mapping that holds @pc
 * @tables: what unwind_user_open() made of it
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
 * Return: %UNWIND_OK with a rule. %UNWIND_ROOT, %UNWIND_NO_RULE and
 * %UNWIND_BAD_ADDRESS are facts about the code; the last takes @pc itself out
 * of the stack. After %UNWIND_UNREADABLE, %UNWIND_BUDGET and
 * %UNWIND_UNFINISHED, a call that may sleep can still succeed.
 */
enum unwind_stop unwind_user_frame(struct unwind_user_code *code,
				   const struct unwind_user_tables *tables,
				   unsigned long pc, bool interrupted,
				   struct unwind_user_rule *rule,
				   struct unwind_user_span *span);

/* An unwind_load_fn for the current task. Page faults must be disabled. */
static __always_inline bool unwind_user_load(const struct unwind_user_state *state,
					     unsigned long addr, unsigned long *val)
{
	u32 narrow;

	if (state->word == sizeof(long))
		return !get_user(*val, (const unsigned long __user *)addr);
	if (get_user(narrow, (const u32 __user *)addr))
		return false;
	*val = narrow;
	return true;
}

#endif /* _LINUX_UNWIND_USER_H */
