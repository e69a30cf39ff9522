/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/bitops.h> as the rule finders need to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_BITOPS_H
#define _SYSPROF_HOST_LINUX_BITOPS_H

#include <linux/bits.h>

#define __ffs(word)	__builtin_ctzl(word)

#endif /* _SYSPROF_HOST_LINUX_BITOPS_H */
