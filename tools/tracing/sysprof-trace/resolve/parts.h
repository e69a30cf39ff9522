/* SPDX-License-Identifier: GPL-2.0 */
/* Finds an exported function, and the parts of it that the compiler has moved away. */
#ifndef SYSPROF_TRACE_PARTS_H
#define SYSPROF_TRACE_PARTS_H

#include "resolve/image.h"

/* The address of a symbol that the file defines and exports, or 0. It reads no debug file. */
u64 image_export(const struct image *image, const char *name);

/* Fills @parts with the function at @addr, and then its other parts. Returns how many. */
size_t image_function_parts(struct image *image, u64 addr, struct symbol *parts, size_t room);

#endif /* SYSPROF_TRACE_PARTS_H */
