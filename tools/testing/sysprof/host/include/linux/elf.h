/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/elf.h> as the rule finders need to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_ELF_H
#define _SYSPROF_HOST_LINUX_ELF_H

#include <elf.h>

#endif /* _SYSPROF_HOST_LINUX_ELF_H */
