/* SPDX-License-Identifier: GPL-2.0 */
/* What a 64-bit Linux kernel saves on entry. */
#ifndef _SYSPROF_HOST_ASM_PTRACE_H
#define _SYSPROF_HOST_ASM_PTRACE_H

struct pt_regs {
	unsigned long r15, r14, r13, r12, bp, bx, r11, r10, r9, r8, ax, cx, dx, si, di;
	unsigned long orig_ax, ip, cs, flags, sp, ss;
};

#endif /* _SYSPROF_HOST_ASM_PTRACE_H */
