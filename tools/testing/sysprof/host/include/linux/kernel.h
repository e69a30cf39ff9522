/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/kernel.h> as the rule finders need to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_KERNEL_H
#define _SYSPROF_HOST_LINUX_KERNEL_H

#include <limits.h>

#include <linux/bits.h>
#include <linux/compiler.h>
#include <linux/types.h>

#define U8_MAX		UINT8_MAX
#define U16_MAX		UINT16_MAX
#define U32_MAX		UINT32_MAX
#define U64_MAX		UINT64_MAX
#define S16_MAX		INT16_MAX
#define S16_MIN		INT16_MIN
#define S32_MAX		INT32_MAX
#define S32_MIN		INT32_MIN

#define DIV_ROUND_UP(n, d)	(((n) + (d) - 1) / (d))
#define ARRAY_SIZE(a)		(sizeof(a) / sizeof((a)[0]))
#define ALIGN_DOWN(x, a)	((x) & ~((typeof(x))(a) - 1))
#define ALIGN(x, a)		ALIGN_DOWN((x) + (a) - 1, a)
#define IS_ALIGNED(x, a)	(!((x) & ((a) - 1)))

#define min(a, b)		((a) < (b) ? (a) : (b))
#define max(a, b)		((a) > (b) ? (a) : (b))
#define clamp(val, low, high)	min(max(val, low), high)
#define swap(a, b)		({ typeof(a) old = (a); (a) = (b); (b) = old; })
#define min_t(type, a, b)	min((type)(a), (type)(b))
#define max_t(type, a, b)	max((type)(a), (type)(b))

#define container_of(ptr, type, member) \
	((type *)((char *)(ptr) - offsetof(type, member)))

#endif /* _SYSPROF_HOST_LINUX_KERNEL_H */
