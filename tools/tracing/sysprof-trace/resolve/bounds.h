/* SPDX-License-Identifier: GPL-2.0 */
/* The bounds of functions that have no symbol. */
#ifndef SYSPROF_TRACE_BOUNDS_H
#define SYSPROF_TRACE_BOUNDS_H

#include "resolve/image.h"

/* Finds the function around @addr, with its bounds and no name. */
bool image_function(struct image *image, u64 addr, struct symbol *function);

#endif /* SYSPROF_TRACE_BOUNDS_H */
