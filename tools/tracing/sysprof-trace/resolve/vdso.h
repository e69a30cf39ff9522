/* SPDX-License-Identifier: GPL-2.0 */
/* Places to get a vDSO from. Each returns a file that holds a copy, or -1. */
#ifndef SYSPROF_TRACE_VDSO_H
#define SYSPROF_TRACE_VDSO_H

#include "resolve/image.h"

int vdso_of_process(const struct object *object);
int vdso_of_self(const struct object *object);
int vdso_in_vmlinux(const struct image *vmlinux, const struct object *object);

#endif /* SYSPROF_TRACE_VDSO_H */
