/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <asm/byteorder.h> as the rule finders need to build on a host. */
#ifndef _SYSPROF_HOST_ASM_BYTEORDER_H
#define _SYSPROF_HOST_ASM_BYTEORDER_H

#include <endian.h>

#include <linux/types.h>

#define be16_to_cpup(p)	be16toh(*(const u16 *)(p))
#define be32_to_cpup(p)	be32toh(*(const u32 *)(p))
#define be64_to_cpup(p)	be64toh(*(const u64 *)(p))
#define le16_to_cpup(p)	le16toh(*(const u16 *)(p))
#define le32_to_cpup(p)	le32toh(*(const u32 *)(p))
#define le64_to_cpup(p)	le64toh(*(const u64 *)(p))

#endif /* _SYSPROF_HOST_ASM_BYTEORDER_H */
