/* SPDX-License-Identifier: GPL-2.0 */
/* What vmm.c and guest.c agree on. Guest memory is mapped at its own address. */
#ifndef SYSPROF_KVM_LAYOUT_H
#define SYSPROF_KVM_LAYOUT_H

#define MEMORY_SIZE	(8 << 20)
#define PAGE_TABLES	0x10000
#define STACKS		0x200000
#define STACK_SIZE	0x10000
/* The top of a page that the guest points its frame pointer at, and never touches. */
#define UNTOUCHED	0x300fe0
/* With four levels, the second top-level entry maps all of it again. */
#define SECOND_MAPPING	(1ULL << 39)

/* What a vCPU does. Its letter is on vmm's command line, and in ax at the start. */
enum job {
	CHAIN_A = 'a', CHAIN_B, CHAIN_C, CHAIN_D,
	DEEP = 'e', LOOPING = 'l', UNMAPPED = 'u', FORGED = 'f', INTO_UNTOUCHED = 't',
	NO_FRAME_POINTER = 'n', ISOLATED = 'i', FRAMELESS_THEN_DEEP = 'r',
};

#endif /* SYSPROF_KVM_LAYOUT_H */
