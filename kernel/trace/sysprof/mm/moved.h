/* SPDX-License-Identifier: GPL-2.0 */
/* Code that a process has moved out of its file. */
#ifndef _SYSPROF_MOVED_H
#define _SYSPROF_MOVED_H

#include "mapping.h"

struct file *sysprof_find_original(struct sysprof_access *access, struct sysprof_mapping *map,
				   const struct sysprof_frame *frame);

#endif /* _SYSPROF_MOVED_H */
