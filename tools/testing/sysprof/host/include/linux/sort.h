/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/sort.h> as the rule finders need to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_SORT_H
#define _SYSPROF_HOST_LINUX_SORT_H

#include <stdlib.h>

static inline void sort(void *base, size_t count, size_t size,
			int (*compare)(const void *, const void *), void *swap)
{
	qsort(base, count, size, compare);
}

#endif /* _SYSPROF_HOST_LINUX_SORT_H */
