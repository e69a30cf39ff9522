/* SPDX-License-Identifier: GPL-2.0 */
/* The functions of a stripped Go program, from the table that Go's runtime keeps of them. */
#ifndef SYSPROF_TRACE_GO_H
#define SYSPROF_TRACE_GO_H

#include "resolve/image.h"

/* Adds them to the symbols of @image, if it is a program of Go 1.18 or later. */
void go_add_symbols(struct image *image);

#endif /* SYSPROF_TRACE_GO_H */
