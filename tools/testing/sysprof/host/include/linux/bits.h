/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/bits.h> as the rule finders need to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_BITS_H
#define _SYSPROF_HOST_LINUX_BITS_H

#define BITS_PER_BYTE		8
#define BITS_PER_LONG		(__SIZEOF_LONG__ * BITS_PER_BYTE)

#define BIT(nr)			(1UL << (nr))
#define BIT_ULL(nr)		(1ULL << (nr))
#define GENMASK(h, l)		((~0UL << (l)) & (~0UL >> (BITS_PER_LONG - 1 - (h))))
#define GENMASK_ULL(h, l)	((~0ULL << (l)) & (~0ULL >> (63 - (h))))

#endif /* _SYSPROF_HOST_LINUX_BITS_H */
