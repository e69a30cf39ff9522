/* SPDX-License-Identifier: GPL-2.0 */
/* MIPS's part in walking user stacks; see <linux/sysprof_unwind.h>. */
#ifndef _ASM_MIPS_SYSPROF_UNWIND_H
#define _ASM_MIPS_SYSPROF_UNWIND_H

#include <linux/sched.h>
#include <linux/sysprof_rule.h>

#include <asm/cpu-features.h>
#include <asm/mipsregs.h>
#include <asm/ptrace.h>
#include <asm/regdef.h>
#include <asm/sysprof_abi.h>
#include <asm/unistd.h>

#define SYSPROF_FRAME_POINTER	false
#define SYSPROF_COPIES_STACKS	true
#define SYSPROF_TICK_BUDGET	72
#define SYSPROF_PC_MODE		1

static __always_inline u8 sysprof_abi_of_cpu(void)
{
	return (IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ? SYSPROF_ABI_BIG_ENDIAN : 0) |
	       (IS_ENABLED(CONFIG_CPU_CAVIUM_OCTEON) ? SYSPROF_ABI_OCTEON : 0) |
	       (cpu_has_mmips ? SYSPROF_ABI_MICROMIPS : 0) |
	       (cpu_has_mips_r6 ? SYSPROF_ABI_R6 : 0);
}

static __always_inline void sysprof_first_frame(struct sysprof_frame *state,
						struct task_struct *task, struct pt_regs *regs,
						bool resuming)
{
	bool wide = IS_ENABLED(CONFIG_64BIT) && !test_tsk_thread_flag(task, TIF_32BIT_ADDR);
	bool o32 = IS_ENABLED(CONFIG_32BIT) || test_tsk_thread_flag(task, TIF_32BIT_REGS);
	/* A system call leaves s0 to s8 in their registers, and the kernel's code saves them. */
	bool partial = !resuming && (regs->cp0_cause & CAUSEF_EXCCODE) >> CAUSEB_EXCCODE ==
				    EXCCODE_SYS;

	state->pc = regs->cp0_epc;
	state->sp = regs->regs[GPR_SP];
	state->fp[0] = regs->regs[GPR_S8];
	state->fp[1] = regs->regs[GPR_S1];
	state->context = 0;
	state->limit = TASK_SIZE_OF(task);
	state->regs = regs;
	state->fp_known = partial ? 0 : BIT(0) | BIT(1);
	state->word = wide ? 8 : 4;
	state->abi = sysprof_abi_of_cpu() |
		     (wide ? SYSPROF_ABI_N64 : o32 ? SYSPROF_ABI_O32 : SYSPROF_ABI_N32);
	state->interrupted = true;
	state->regs_partial = partial;
}

/* v0 has the call's number until its result takes that place. Each ABI has 1,000 numbers. */
static inline bool sysprof_in_syscall(const struct pt_regs *regs)
{
	return regs->regs[GPR_V0] >= __NR_O32_Linux && regs->regs[GPR_V0] < __NR_N32_Linux + 1000;
}

bool sysprof_read_reg(const struct sysprof_frame *state, unsigned int reg, unsigned long *val);

static __always_inline unsigned long sysprof_mask_address(unsigned long addr, unsigned long limit)
{
	return addr;
}

/* The address space only ever changes with interrupts off. */
static __always_inline bool sysprof_user_accessible(void)
{
	return true;
}

#endif /* _ASM_MIPS_SYSPROF_UNWIND_H */
