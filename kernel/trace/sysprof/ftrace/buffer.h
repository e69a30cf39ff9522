/* SPDX-License-Identifier: GPL-2.0 */
/* The operations through which the core writes to an instance's buffer. */
#ifndef _SYSPROF_BUFFER_H
#define _SYSPROF_BUFFER_H

#include "../core/ops.h"

extern const struct sysprof_ops sysprof_tracer_ops;

int __init sysprof_tracer_ops_init(void);
void sysprof_repeat_metadata(void);

#endif /* _SYSPROF_BUFFER_H */
