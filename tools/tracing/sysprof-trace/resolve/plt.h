/* SPDX-License-Identifier: GPL-2.0 */
/* Names for the stubs through which a program calls other files: "function@plt". */
#ifndef SYSPROF_TRACE_PLT_H
#define SYSPROF_TRACE_PLT_H

#include "resolve/image.h"

#define PLT_SUFFIX	"@plt"

/* The stub at @addr, or NULL. */
const struct symbol *image_stub(struct image *image, u64 addr);

#endif /* SYSPROF_TRACE_PLT_H */
