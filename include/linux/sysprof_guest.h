/* SPDX-License-Identifier: GPL-2.0 */
/* How the sysprof tracer samples a guest: what KVM tells it, and who walks the stacks. */
#ifndef _LINUX_SYSPROF_GUEST_H
#define _LINUX_SYSPROF_GUEST_H

#include <linux/sysprof_rule.h>

#include <asm/sysprof_guest.h>

/* A chain this long shows that a kernel has frame pointers, wherever it may end. */
#define SYSPROF_GUEST_LONG_CHAIN	32

/**
 * struct sysprof_vcpu - a vCPU that a tick has taken out of its guest
 * @id: its ID
 * @hidden: its state may not be read, and @regs is not filled in
 * @regs: the registers
 * @trust: for the walker to keep from one sample of this vCPU to the next; 0 at first
 * @host_address: where the VM's process has a guest-physical address mapped, or 0
 */
struct sysprof_vcpu {
	u32				id;
	bool				hidden;
	struct sysprof_guest_regs	regs;
	s8				*trust;
	unsigned long			(*host_address)(u64 gpa);
};

/* Returns false if the current interrupt did not end a guest's run. Hard interrupt context. */
typedef bool (*sysprof_vcpu_fn)(struct sysprof_vcpu *vcpu);

/**
 * struct sysprof_guest_stacks - the result of a walk
 * @frames: the kernel frames, then the user frames
 * @max: the room in @frames; at least %SYSPROF_GUEST_LONG_CHAIN
 * @root: the guest's page-table root
 * @nr: the number of kernel frames, and of user frames
 * @stop: why each walk ended; %SYSPROF_OK if there was none
 */
struct sysprof_guest_stacks {
	unsigned long		*frames;
	unsigned int		max;
	u64			root;
	unsigned int		nr[2];
	enum sysprof_stop	stop[2];
};

/**
 * sysprof_arch_walk_guest - walk a guest's stacks, and change nothing in it
 * @vcpu: the vCPU
 * @stacks: with @stacks->frames and @stacks->max set, and the rest zero
 *
 * Context: Hard interrupt.
 */
void sysprof_arch_walk_guest(const struct sysprof_vcpu *vcpu, struct sysprof_guest_stacks *stacks);

/**
 * sysprof_set_hypervisor - say whom to ask about vCPUs
 * @fn: the function; or NULL, after which the old one is no longer running
 *
 * Context: Process. May sleep.
 */
void sysprof_set_hypervisor(sysprof_vcpu_fn fn);

#endif /* _LINUX_SYSPROF_GUEST_H */
