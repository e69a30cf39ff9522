/* SPDX-License-Identifier: GPL-2.0 */
/* Types and constants for every part of the tool. */
#ifndef SYSPROF_TRACE_UTIL_TYPES_H
#define SYSPROF_TRACE_UTIL_TYPES_H

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int64_t s64;

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define __printf(fmt, args)	__attribute((__format__(printf, fmt, args)))

#define NSEC_PER_USEC	UINT64_C(1000)
#define NSEC_PER_MSEC	UINT64_C(1000000)
#define NSEC_PER_SEC	UINT64_C(1000000000)

static inline bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

#endif /* SYSPROF_TRACE_UTIL_TYPES_H */
