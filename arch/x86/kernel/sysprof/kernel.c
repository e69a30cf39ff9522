// SPDX-License-Identifier: GPL-2.0
/*
 * The sysprof tracer's kernel stack walk. Unlike arch_stack_walk(), it tells
 * reaching the root from getting lost, and can stop at an interrupt's entry.
 */
#include <linux/sysprof.h>

#include <asm/unwind.h>

/* Adds the callers of @regs, or the frames of a task that is switched out, to the @nr so far. */
static __always_inline enum sysprof_stop walk(struct task_struct *task, struct pt_regs *regs,
					      bool softirq, unsigned long *frames,
					      unsigned int *nr, unsigned int room)
{
	struct unwind_state state;
	struct pt_regs *entry;
	unsigned long addr;

	/* It would offer any code address that is left on the stack as a caller. */
	if (IS_ENABLED(CONFIG_UNWINDER_GUESS))
		return SYSPROF_NO_RULE;

	for (unwind_start(&state, task, regs, NULL); !unwind_done(&state);
	     unwind_next_frame(&state)) {
		entry = unwind_get_entry_regs(&state, NULL);
		if (entry && entry != regs && (softirq || user_mode(entry)))
			break;

		addr = unwind_get_return_address(&state);
		if (!addr)
			return SYSPROF_BAD_ADDRESS;
		if (*nr == room)
			return SYSPROF_DEPTH;
		frames[(*nr)++] = addr;
	}
	return unwind_error(&state) ? SYSPROF_NO_RULE : SYSPROF_ROOT;
}

enum sysprof_stop sysprof_arch_walk_kernel(struct pt_regs *regs, bool softirq,
					   unsigned long *frames, unsigned int *nr)
{
	unsigned int room = *nr;

	frames[0] = regs->ip;
	*nr = 1;
	return walk(current, regs, softirq, frames, nr, room);
}

enum sysprof_stop sysprof_arch_walk_task(struct task_struct *task, unsigned long *frames,
					 unsigned int *nr)
{
	unsigned int room = *nr;

	*nr = 0;
	return walk(task, NULL, false, frames, nr, room);
}

#ifdef MODULE
bool sysprof_arch_under_interrupt(struct pt_regs *regs)
{
	struct unwind_state state;
	struct pt_regs *entry;
	bool partial;

	for (unwind_start(&state, current, regs, NULL); !unwind_done(&state);
	     unwind_next_frame(&state)) {
		entry = unwind_get_entry_regs(&state, &partial);
		/* Only a system call has a number. */
		if (entry && entry != regs)
			return partial || (long)entry->orig_ax < 0;
	}
	return false;
}
#endif
