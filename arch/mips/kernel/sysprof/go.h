/* SPDX-License-Identifier: GPL-2.0 */
/* How Go uses MIPS. */
#ifndef _MIPS_SYSPROF_GO_H
#define _MIPS_SYSPROF_GO_H

#include <linux/sysprof_go.h>

/* Its reader is a struct scan. */
extern const struct sysprof_go_abi sysprof_go_abi;

#endif /* _MIPS_SYSPROF_GO_H */
