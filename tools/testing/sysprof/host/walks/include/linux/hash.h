/* SPDX-License-Identifier: GPL-2.0 */
/* In place of <linux/hash.h>: a hash so poor that entries often meet in one slot. */
#ifndef _SYSPROF_HOST_LINUX_HASH_H
#define _SYSPROF_HOST_LINUX_HASH_H

#define hash_32(value, bits)	((value) % 13 % (1 << (bits)))

#endif /* _SYSPROF_HOST_LINUX_HASH_H */
