/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/string.h> as the rule finders need to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_STRING_H
#define _SYSPROF_HOST_LINUX_STRING_H

#include <string.h>

#endif /* _SYSPROF_HOST_LINUX_STRING_H */
