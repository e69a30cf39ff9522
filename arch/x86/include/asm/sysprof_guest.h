/* SPDX-License-Identifier: GPL-2.0 */
/* The state of an x86 vCPU that a stack walk needs; see <linux/sysprof_guest.h>. */
#ifndef _ASM_X86_SYSPROF_GUEST_H
#define _ASM_X86_SYSPROF_GUEST_H

#include <linux/types.h>

/**
 * struct sysprof_guest_regs - a vCPU's registers
 * @ip: the linear address of the next instruction
 * @sp: the stack pointer
 * @bp: the frame pointer
 * @cr3: the page-table root, with its flags
 * @levels: of the page tables; 0 with paging off, and 3 with PAE
 * @word: the size of a pointer; 0 unless the code is 32-bit or 64-bit and flat
 * @pse: two-level tables can have large pages
 * @user: the vCPU is in user mode
 */
struct sysprof_guest_regs {
	u64	ip;
	u64	sp;
	u64	bp;
	u64	cr3;
	u8	levels;
	u8	word;
	bool	pse;
	bool	user;
};

#endif /* _ASM_X86_SYSPROF_GUEST_H */
