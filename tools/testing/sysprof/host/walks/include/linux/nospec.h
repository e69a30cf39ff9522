/* SPDX-License-Identifier: GPL-2.0 */
/* On a host, an index that needs this is a fault. */
#ifndef _SYSPROF_HOST_LINUX_NOSPEC_H
#define _SYSPROF_HOST_LINUX_NOSPEC_H

#include <assert.h>

static inline unsigned long array_index_nospec(unsigned long index, unsigned long size)
{
	assert(index < size);
	return index;
}

#endif /* _SYSPROF_HOST_LINUX_NOSPEC_H */
