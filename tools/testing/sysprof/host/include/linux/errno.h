/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/errno.h> as the rule finders need to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_ERRNO_H
#define _SYSPROF_HOST_LINUX_ERRNO_H

/* The C library's <errno.h> comes here for the numbers. */
#include <asm/errno.h>

#endif /* _SYSPROF_HOST_LINUX_ERRNO_H */
