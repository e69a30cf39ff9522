/* SPDX-License-Identifier: GPL-2.0 */
/* What the arm64 rule finder and its callers agree on. This header also builds on a host. */
#ifndef __ASM_SYSPROF_ABI_H
#define __ASM_SYSPROF_ABI_H

/* DWARF's numbers, which are the instructions' too. */
enum {
	SYSPROF_A64_G = 28,	/* the second frame register; Go keeps its goroutine there */
	SYSPROF_A64_FP = 29,	/* the first */
	SYSPROF_A64_LR = 30,
	SYSPROF_A64_SP = 31,
};

/* A signal frame has a siginfo, the head of a ucontext, and then the sigcontext. */
#define SYSPROF_A64_CONTEXT		304
/* Where a register is in that. The program counter follows the stack pointer. */
#define SYSPROF_A64_SAVED(reg)		(8 + 8 * (reg))

#endif /* __ASM_SYSPROF_ABI_H */
