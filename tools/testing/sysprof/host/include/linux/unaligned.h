/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/unaligned.h> as the rule finders need to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_UNALIGNED_H
#define _SYSPROF_HOST_LINUX_UNALIGNED_H

#include <endian.h>
#include <string.h>

#include <linux/types.h>

static inline u32 get_unaligned_le32(const void *from)
{
	u32 value;

	memcpy(&value, from, sizeof(value));
	return le32toh(value);
}

#endif /* _SYSPROF_HOST_LINUX_UNALIGNED_H */
