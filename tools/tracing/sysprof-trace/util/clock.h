/* SPDX-License-Identifier: GPL-2.0 */
/* The clock that recordings and deadlines go by. */
#ifndef SYSPROF_TRACE_UTIL_CLOCK_H
#define SYSPROF_TRACE_UTIL_CLOCK_H

#include <time.h>

#include "util/types.h"

/* Nanoseconds on the monotonic clock. */
static inline u64 now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return time.tv_sec * NSEC_PER_SEC + time.tv_nsec;
}

#endif /* SYSPROF_TRACE_UTIL_CLOCK_H */
