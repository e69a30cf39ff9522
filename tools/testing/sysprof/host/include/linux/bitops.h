/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/bitops.h> as the rule finders need to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_BITOPS_H
#define _SYSPROF_HOST_LINUX_BITOPS_H

#include <linux/bits.h>
#include <linux/types.h>

#define __ffs(word)	__builtin_ctzl(word)
#define sign_extend32(value, top)	((s32)((u32)(value) << (31 - (top))) >> (31 - (top)))

#endif /* _SYSPROF_HOST_LINUX_BITOPS_H */
