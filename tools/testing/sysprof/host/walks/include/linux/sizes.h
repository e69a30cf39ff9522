/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/sizes.h> as the guest walker needs to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_SIZES_H
#define _SYSPROF_HOST_LINUX_SIZES_H

#define SZ_8M	(8 << 20)

#endif /* _SYSPROF_HOST_LINUX_SIZES_H */
