/* SPDX-License-Identifier: GPL-2.0 */
/* What the MIPS rule finder must be told of a program. This header also builds on a host. */
#ifndef _ASM_MIPS_SYSPROF_ABI_H
#define _ASM_MIPS_SYSPROF_ABI_H

#define SYSPROF_ABI_O32		0
#define SYSPROF_ABI_N32		1
#define SYSPROF_ABI_N64		2
#define SYSPROF_ABI_MASK	3
#define SYSPROF_ABI_BIG_ENDIAN	4
/* Release 6 gave new meanings to several opcodes. */
#define SYSPROF_ABI_R6		8
/* No CPU has both this and MIPS16e. */
#define SYSPROF_ABI_MICROMIPS	16
/* The Octeon has its own uses for the opcodes of coprocessor 2. */
#define SYSPROF_ABI_OCTEON	32

#endif /* _ASM_MIPS_SYSPROF_ABI_H */
