/* SPDX-License-Identifier: GPL-2.0 */
/* Allocation that does not fail. */
#ifndef SYSPROF_TRACE_UTIL_MEMORY_H
#define SYSPROF_TRACE_UTIL_MEMORY_H

#include <stdio.h>

#include "util/types.h"

/* These exit when memory runs out. */
void *xmalloc(size_t size);
void *xcalloc(size_t nr, size_t size);
void *xrealloc(void *old, size_t nr, size_t size);
char *xstrdup(const char *string);
FILE *xopen_memstream(char **text, size_t *size);
__printf(1, 2) char *xasprintf(const char *fmt, ...);
__printf(1, 0) char *xvasprintf(const char *fmt, va_list args);

/* Returns @array, of *@room elements, with room for @need. New elements are zero. */
void *xgrow(void *array, size_t *room, size_t need, size_t size);

#endif /* SYSPROF_TRACE_UTIL_MEMORY_H */
