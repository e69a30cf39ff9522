/* SPDX-License-Identifier: GPL-2.0 */
/* Reads a guest's memory by its virtual addresses, from an interrupt. */
#ifndef _X86_SYSPROF_GUEST_MEMORY_H
#define _X86_SYSPROF_GUEST_MEMORY_H

#include <linux/sysprof_guest.h>

/**
 * struct guest_memory - a guest's address space, for the length of one walk
 * @vcpu: whose it is
 * @user: only what user mode can reach may be read
 * @from_kernel: user memory is read through the tables of kernel mode
 * @isolated: those have shown that user mode has tables of its own
 * @budget: the pages that may still be looked up
 * @recent: the latest page of stack, and of code
 */
struct guest_memory {
	const struct sysprof_vcpu	*vcpu;
	bool				user;
	bool				from_kernel;
	bool				isolated;
	int				budget;
	struct guest_page {
		u64		virt;
		struct page	*page;
	}				recent[2];
};

/* With @code, the memory must be executable. */
bool sysprof_guest_read(struct guest_memory *memory, u64 addr, void *buf, size_t len, bool code);

/* Lets go of the recent pages. */
void sysprof_guest_release(struct guest_memory *memory);

#endif /* _X86_SYSPROF_GUEST_MEMORY_H */
