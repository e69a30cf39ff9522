/* SPDX-License-Identifier: GPL-2.0 */
/* The user's frame registers inside a system call. For use with interrupts off. */
#ifndef _MIPS_SYSPROF_RECOVER_H
#define _MIPS_SYSPROF_RECOVER_H

#include "kernel.h"

void sysprof_recover_from_walk(struct sysprof_kernel_walk *walk, struct sysprof_frame *state);

#endif /* _MIPS_SYSPROF_RECOVER_H */
