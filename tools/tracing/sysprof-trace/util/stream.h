/* SPDX-License-Identifier: GPL-2.0 */
/* The bytes of a file or a pipe, unpacked if they are compressed, and in UTF-8 if in UTF-16. */
#ifndef SYSPROF_TRACE_STREAM_H
#define SYSPROF_TRACE_STREAM_H

#include <stdio.h>

#include "util/input.h"

/* "-" is standard input. */
int input_open(struct input *input, const char *path);

/* Opens text as input_open() does, for stdio, with a line feed for each carriage return. */
FILE *input_open_text(const char *path);

#endif /* SYSPROF_TRACE_STREAM_H */
