// SPDX-License-Identifier: GPL-2.0
/* Allocation that ends the program when memory runs out. */
#include <stdio.h>
#include <stdlib.h>

#include "util/memory.h"

static void *must(void *memory)
{
	if (!memory) {
		fputs("sysprof-trace: out of memory\n", stderr);
		exit(EXIT_FAILURE);
	}
	return memory;
}

void *xmalloc(size_t size)
{
	return must(malloc(size ?: 1));
}

void *xcalloc(size_t nr, size_t size)
{
	return must(calloc(nr ?: 1, size ?: 1));
}

void *xrealloc(void *old, size_t nr, size_t size)
{
	return must(reallocarray(old, nr ?: 1, size ?: 1));
}

FILE *xopen_memstream(char **text, size_t *size)
{
	return must(open_memstream(text, size));
}

char *xstrdup(const char *string)
{
	return must(strdup(string));
}

char *xvasprintf(const char *fmt, va_list args)
{
	char *text;

	return must(vasprintf(&text, fmt, args) < 0 ? NULL : text);
}

char *xasprintf(const char *fmt, ...)
{
	va_list args;
	char *text;

	va_start(args, fmt);
	text = xvasprintf(fmt, args);
	va_end(args);
	return text;
}

void *xgrow(void *array, size_t *room, size_t need, size_t size)
{
	size_t old = *room;

	if (need <= old)
		return array;
	*room = MAX(need, old * 2);
	array = xrealloc(array, *room, size);
	memset((char *)array + old * size, 0, (*room - old) * size);
	return array;
}
