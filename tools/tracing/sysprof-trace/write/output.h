/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A report's file. It is opened first, so that a bad path does not waste a
 * trace read from a pipe, but what it held is replaced only once the whole
 * report is there, and there is room for it.
 */
#ifndef SYSPROF_TRACE_OUTPUT_H
#define SYSPROF_TRACE_OUTPUT_H

#include <stdio.h>

#include "util/place.h"

struct output {
	FILE		*file;
	/* If @file is a temporary one, the file that it is for. */
	FILE		*earlier;
	const char	*name;
	struct place	place;
};

/* "-" is standard output. */
int output_open(struct output *output, const char *path);

/* Call before the first write. */
int output_begin(struct output *output);

/* Fails if any write did. */
int output_close(struct output *output);

/* Closes the file, and leaves its path as it was found. */
void output_discard(struct output *output);

#endif /* SYSPROF_TRACE_OUTPUT_H */
