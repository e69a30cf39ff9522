/* SPDX-License-Identifier: GPL-2.0 */
/* The names of the code in an ELF file. */
#ifndef SYSPROF_TRACE_RESOLVE_SYMBOLS_H
#define SYSPROF_TRACE_RESOLVE_SYMBOLS_H

#include "resolve/image.h"

/* They are read when first asked for. */
const struct symtab *image_symbols(struct image *image);

#endif /* SYSPROF_TRACE_RESOLVE_SYMBOLS_H */
