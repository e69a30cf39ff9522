/* SPDX-License-Identifier: GPL-2.0 */
/* x86's part in walking user stacks; see <linux/unwind_user.h>. */
#ifndef _ASM_X86_UNWIND_USER_H
#define _ASM_X86_UNWIND_USER_H

#include <linux/unwind_user_rule.h>

#include <asm/processor.h>
#include <asm/ptrace.h>
#include <asm/segment.h>
#include <asm/tlbflush.h>
#include <asm/unwind_user_tables.h>

#define UNWIND_USER_FRAME_POINTER	true

static __always_inline void unwind_user_start(struct unwind_user_state *state,
					      struct pt_regs *regs, bool resuming)
{
	*state = (struct unwind_user_state) {
		.pc		= regs->ip,
		.sp		= regs->sp,
		.fp		= { regs->bp, regs->bx },
		.limit		= TASK_SIZE_MAX,
		.regs		= regs,
		.fp_known	= BIT(UNWIND_X86_BP) | BIT(UNWIND_X86_BX),
		.word		= 8,
		.interrupted	= true,
	};
	if (likely(user_64bit_mode(regs)))
		return;

	/* What 64-bit code left in the upper halves means nothing here. */
	state->word = 4;
	state->sp = (u32)regs->sp;
	state->fp[UNWIND_X86_BP] = (u32)regs->bp;
	state->fp[UNWIND_X86_BX] = (u32)regs->bx;
	state->limit = (u32)min_t(u64, TASK_SIZE_MAX, U32_MAX);

	/* In a segment with a base of its own, an offset is not an address. */
	if (v8086_mode(regs) || ((regs->cs | regs->ss) & SEGMENT_TI_MASK) == SEGMENT_LDT)
		state->limit = 0;
}

#ifdef CONFIG_SYSPROF_EH_FRAME
bool unwind_user_reg(const struct unwind_user_state *state, unsigned int reg,
		     unsigned long *val);
#else
static inline bool unwind_user_reg(const struct unwind_user_state *state, unsigned int reg,
				   unsigned long *val)
{
	return false;
}
#endif

/* The loaded page tables are not the task's in a context switch or an EFI call. */
static __always_inline bool unwind_user_accessible(void)
{
	return nmi_uaccess_okay();
}

#endif /* _ASM_X86_UNWIND_USER_H */
