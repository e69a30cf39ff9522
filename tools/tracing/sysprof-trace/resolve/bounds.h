/* SPDX-License-Identifier: GPL-2.0 */
/* The bounds of functions that have no symbol. */
#ifndef SYSPROF_TRACE_BOUNDS_H
#define SYSPROF_TRACE_BOUNDS_H

#include "resolve/image.h"

/* The function around @addr, with its bounds and no name; or NULL. */
const struct symbol *image_function(struct image *image, u64 addr);

/* Where the function around @addr begins, for code with no symbol. */
bool image_function_start(struct image *image, u64 addr, u64 *start);

#endif /* SYSPROF_TRACE_BOUNDS_H */
