/* SPDX-License-Identifier: GPL-2.0 */
/* The search from an address back to a prologue. */
#ifndef _MIPS_SYSPROF_BACKWARD_H
#define _MIPS_SYSPROF_BACKWARD_H

#include "caller.h"

/* @ahead is what sysprof_scan_forward() found. */
bool sysprof_scan_backward(struct scan *scan, unsigned long pc, bool interrupted,
			   enum found ahead, struct caller *caller);

#endif /* _MIPS_SYSPROF_BACKWARD_H */
