/* SPDX-License-Identifier: GPL-2.0 */
/* x86's part in walking user stacks; see <linux/sysprof_unwind.h>. */
#ifndef _ASM_X86_SYSPROF_UNWIND_H
#define _ASM_X86_SYSPROF_UNWIND_H

#include <linux/nospec.h>
#include <linux/sysprof_rule.h>

#include <asm/processor.h>
#include <asm/ptrace.h>
#include <asm/segment.h>
#include <asm/tlbflush.h>
#include <asm/sysprof_abi.h>

#define SYSPROF_FRAME_POINTER	true
#define SYSPROF_COPIES_STACKS	false
#define SYSPROF_TICK_BUDGET	384

static __always_inline void sysprof_first_frame(struct sysprof_frame *state,
						struct task_struct *task, struct pt_regs *regs,
						bool resuming)
{
	state->pc = regs->ip;
	state->sp = regs->sp;
	state->fp[SYSPROF_X86_BP] = regs->bp;
	state->fp[SYSPROF_X86_BX] = regs->bx;
	state->context = 0;
	state->limit = TASK_SIZE_MAX;
	state->regs = regs;
	state->fp_known = BIT(SYSPROF_X86_BP) | BIT(SYSPROF_X86_BX);
	state->word = 8;
	state->abi = 0;
	state->interrupted = true;
	state->regs_partial = false;
	if (likely(user_64bit_mode(regs)))
		return;

	/* What 64-bit code left in the upper halves means nothing here. */
	state->word = 4;
	state->sp = (u32)regs->sp;
	state->fp[SYSPROF_X86_BP] = (u32)regs->bp;
	state->fp[SYSPROF_X86_BX] = (u32)regs->bx;
	state->limit = (u32)min_t(u64, TASK_SIZE_MAX, U32_MAX);

	/* In a segment with a base of its own, an offset is not an address. */
	if (v8086_mode(regs) || ((regs->cs | regs->ss) & SEGMENT_TI_MASK) == SEGMENT_LDT)
		state->limit = 0;
}

/* Every entry saves all registers. */
static inline bool sysprof_in_syscall(const struct pt_regs *regs)
{
	return false;
}

#ifdef CONFIG_SYSPROF_EH_FRAME
bool sysprof_read_reg(const struct sysprof_frame *state, unsigned int reg,
		      unsigned long *val);
#else
static inline bool sysprof_read_reg(const struct sysprof_frame *state, unsigned int reg,
				    unsigned long *val)
{
	return false;
}
#endif

static __always_inline unsigned long sysprof_mask_address(unsigned long addr, unsigned long limit)
{
	/* User memory ends a page below a power of two, and that page is never mapped. */
	if (IS_ENABLED(CONFIG_X86_64))
		return addr & (limit | ~PAGE_MASK);
	return array_index_nospec(addr, limit);
}

#ifdef CONFIG_SYSPROF_LISTS
/* The C libraries set it through the kernel, and not with WRFSBASE. */
static inline unsigned long sysprof_thread_pointer(struct task_struct *task)
{
	return task->thread.fsbase;
}
#endif

/* The loaded page tables are not the task's in a context switch or an EFI call. */
static __always_inline bool sysprof_user_accessible(void)
{
	return nmi_uaccess_okay();
}

#endif /* _ASM_X86_SYSPROF_UNWIND_H */
