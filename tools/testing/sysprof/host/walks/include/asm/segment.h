/* SPDX-License-Identifier: GPL-2.0 */
/* The segments of a 64-bit Linux kernel. */
#ifndef _SYSPROF_HOST_ASM_SEGMENT_H
#define _SYSPROF_HOST_ASM_SEGMENT_H

#define __KERNEL_CS	0x10
#define __USER32_CS	0x23
#define __USER_DS	0x2b
#define __USER_CS	0x33

#endif /* _SYSPROF_HOST_ASM_SEGMENT_H */
