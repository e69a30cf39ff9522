/* SPDX-License-Identifier: GPL-2.0 */
/* x86's part in walking user stacks; see <linux/sysprof_unwind.h>. */
#ifndef _ASM_X86_SYSPROF_UNWIND_H
#define _ASM_X86_SYSPROF_UNWIND_H

#include <linux/sysprof_rule.h>

#include <asm/asm.h>
#include <asm/processor.h>
#include <asm/ptrace.h>
#include <asm/segment.h>
#include <asm/smap.h>
#include <asm/tlbflush.h>
#include <asm/sysprof_abi.h>

#define SYSPROF_FRAME_POINTER	true

static __always_inline void sysprof_first_frame(struct sysprof_frame *state,
						struct pt_regs *regs, bool resuming)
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

#ifdef CONFIG_X86_64
/*
 * One step, from the frame in FP to the one that it leaves in LAST. The mask has the
 * bits of an aligned user address. It keeps even speculation out of the kernel, and
 * the last page that it allows is never mapped.
 */
#define SYSPROF_CHAIN_STEP(FP, LAST, slot, stay, leave)			\
	"	cmp	%[" #LAST "], %[" #FP "]\n"			\
	"	jbe	" #stay "\n"					\
	"	test	%[other], %[" #FP "]\n"				\
	"	jnz	" #stay "\n"					\
	"	and	%[mask], %[" #FP "]\n"				\
	"1:	mov	8(%[" #FP "]), %[pc]\n"				\
	"2:	mov	(%[" #FP "]), %[" #LAST "]\n"			\
	_ASM_EXTABLE_UA(1b, stay) _ASM_EXTABLE_UA(2b, stay)		\
	"	mov	%[pc], " #slot " * 8(%[next])\n"		\
	"	sub	%[start], %[pc]\n"				\
	"	cmp	%[size], %[pc]\n"				\
	"	jae	" #leave "\n"

/* Accounts for a step that has been made. */
#define SYSPROF_CHAIN_DONE						\
	"	xchg	%[fp], %[last]\n"				\
	"	add	$8, %[next]\n"

/*
 * In assembly because compilers without a sound "asm goto" with outputs, such as
 * GCC before 12.4, spend twice the instructions on it.
 */
static __always_inline unsigned long *
sysprof_follow_chain(struct sysprof_frame *state, unsigned long *next, const unsigned long *end,
		     unsigned long start, unsigned long size)
{
	unsigned long fp = state->fp[0], last = state->sp - 16, pc;
	unsigned long mask = (state->limit | ~PAGE_MASK) & ~7UL;

	if (end - next <= 4)
		return next;
	*next = state->pc;
	stac();
	asm volatile("9:\n"
		     SYSPROF_CHAIN_STEP(fp, last, 1, 10f, 11f)
		     SYSPROF_CHAIN_STEP(last, fp, 2, 11f, 12f)
		     SYSPROF_CHAIN_STEP(fp, last, 3, 12f, 13f)
		     SYSPROF_CHAIN_STEP(last, fp, 4, 13f, 14f)
		     "	add	$4 * 8, %[next]\n"
		     "	cmp	%[end], %[next]\n"
		     "	jb	9b\n"
		     "	jmp	10f\n"
		     "14:" SYSPROF_CHAIN_DONE "13:" SYSPROF_CHAIN_DONE
		     "12:" SYSPROF_CHAIN_DONE "11:" SYSPROF_CHAIN_DONE "10:\n"
		     : [fp] "+&r" (fp), [last] "+&r" (last), [next] "+&r" (next), [pc] "=&r" (pc)
		     : [mask] "r" (mask), [other] "r" (~mask), [start] "r" (start),
		       [size] "r" (size), [end] "r" (end - 4)
		     : "memory");
	clac();
	state->pc = *next;
	state->sp = last + 16;
	state->fp[0] = fp;
	return next;
}
#define sysprof_follow_chain sysprof_follow_chain
#endif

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

/* The loaded page tables are not the task's in a context switch or an EFI call. */
static __always_inline bool sysprof_user_accessible(void)
{
	return nmi_uaccess_okay();
}

#endif /* _ASM_X86_SYSPROF_UNWIND_H */
