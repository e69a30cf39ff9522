/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/types.h> as the rule finders need to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_TYPES_H
#define _SYSPROF_HOST_LINUX_TYPES_H

/* The C library's own headers want the exported one. */
#include_next <linux/types.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef __u8 u8;
typedef __s8 s8;
typedef __u16 u16;
typedef __s16 s16;
typedef __u32 u32;
typedef __s32 s32;
typedef __u64 u64;
typedef __s64 s64;

#endif /* _SYSPROF_HOST_LINUX_TYPES_H */
