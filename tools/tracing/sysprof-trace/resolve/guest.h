/* SPDX-License-Identifier: GPL-2.0 */
/* Names in virtual machines that run nothing of ours, so that the trace does not describe them. */
#ifndef SYSPROF_TRACE_GUEST_H
#define SYSPROF_TRACE_GUEST_H

#include "resolve/intern.h"

struct guest_names *guest_names_new(struct resolver *resolver);
void guest_names_free(struct guest_names *names);

/* The function at an address in a VM's kernel, or NULL. */
const char *guest_kernel_symbol(struct guest_names *names, int vm, u64 addr);

/**
 * guest_program - tell which program of a VM's sysroot a user stack lies in
 * @names: the resolver's
 * @space: the guest's address space, an %OBJECT_GUEST_USER
 * @frames: the addresses, innermost first
 * @nr: how many
 * @addr: one of them
 * @offset: set to its offset in the result
 *
 * Return: The program; or @space itself, if that cannot be told.
 */
struct object *guest_program(struct guest_names *names, struct object *space, const u64 *frames,
			     unsigned int nr, u64 addr, u64 *offset);

/* The name that QEMU was given for a running VM, interned; or NULL. */
const char *guest_vm_name(struct guest_names *names, int vm);

#endif /* SYSPROF_TRACE_GUEST_H */
