/* SPDX-License-Identifier: GPL-2.0 */
/* arm64's part in walking user stacks; see <linux/sysprof_unwind.h>. */
#ifndef __ASM_SYSPROF_UNWIND_H
#define __ASM_SYSPROF_UNWIND_H

#include <linux/nospec.h>
#include <linux/sched.h>
#include <linux/sysprof_rule.h>

#include <asm/ptrace.h>
#include <asm/sysprof_abi.h>
#include <asm/ucontext.h>

#define SYSPROF_FRAME_POINTER	true
#define SYSPROF_COPIES_STACKS	false
#define SYSPROF_TICK_BUDGET	384

static_assert(sizeof(siginfo_t) + offsetof(struct ucontext, uc_mcontext) == SYSPROF_A64_CONTEXT);
static_assert(SYSPROF_A64_SAVED(SYSPROF_A64_SP) == offsetof(struct sigcontext, sp));

/* A tag and a signature both lie in the bits above those of a user address. */
#define sysprof_untag(addr, limit)	((addr) & ((limit) - 1))

static __always_inline void sysprof_first_frame(struct sysprof_frame *state,
						struct task_struct *task, struct pt_regs *regs,
						bool resuming)
{
	const unsigned long limit = TASK_SIZE_64;

	state->pc = sysprof_untag(regs->pc, limit);
	state->sp = sysprof_untag(regs->sp, limit);
	state->fp[0] = sysprof_untag(regs->regs[SYSPROF_A64_FP], limit);
	state->fp[1] = sysprof_untag(regs->regs[SYSPROF_A64_G], limit);
	state->context = 0;
	state->limit = limit;
	state->regs = regs;
	state->fp_known = BIT(0) | BIT(1);
	state->word = 8;
	state->abi = 0;
	state->granules = thread_get_sve_vl(&task->thread) / sizeof(u64);
	state->interrupted = true;
	state->regs_partial = false;
	if (likely(!compat_user_mode(regs)))
		return;

	/* No rule is found for 32-bit code, and its frame pointers follow no one convention. */
	state->word = 4;
	state->sp = regs->compat_sp;
	state->fp_known = 0;
	state->limit = BIT(32);
}

/* Every entry saves all registers. */
static inline bool sysprof_in_syscall(const struct pt_regs *regs)
{
	return false;
}

static inline bool sysprof_read_reg(const struct sysprof_frame *state, unsigned int reg,
				    unsigned long *val)
{
	const struct pt_regs *regs = state->regs;

	if (reg >= ARRAY_SIZE(regs->regs))
		return false;
	reg = array_index_nospec(reg, ARRAY_SIZE(regs->regs));
	if (!state->context)
		*val = regs->regs[reg];
	else if (get_user(*val, (unsigned long __user *)(state->context + SYSPROF_A64_SAVED(reg))))
		return false;
	*val = sysprof_untag(*val, state->limit);
	return true;
}

/* unsafe_get_user() masks its pointer. */
static __always_inline unsigned long sysprof_mask_address(unsigned long addr, unsigned long limit)
{
	return addr;
}

#ifdef CONFIG_SYSPROF_LISTS
static inline unsigned long sysprof_thread_pointer(struct task_struct *task)
{
	return task == current ? read_sysreg(tpidr_el0) : task->thread.uw.tp_value;
}
#endif

/* A task's page tables change only with interrupts off, and EFI runs in a kernel thread. */
static __always_inline bool sysprof_user_accessible(void)
{
	return true;
}

#endif /* __ASM_SYSPROF_UNWIND_H */
