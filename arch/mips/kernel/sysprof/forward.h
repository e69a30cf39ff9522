/* SPDX-License-Identifier: GPL-2.0 */
/* The search from an address to a return. */
#ifndef _MIPS_SYSPROF_FORWARD_H
#define _MIPS_SYSPROF_FORWARD_H

#include "caller.h"

/* With @guessing, the block after a jump through a table is taken for one of its targets. */
enum found sysprof_scan_forward(struct scan *scan, unsigned long pc, bool interrupted,
				bool guessing, struct caller *caller);

#endif /* _MIPS_SYSPROF_FORWARD_H */
