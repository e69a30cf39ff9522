/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The lines of a text, with a look at those ahead. A line ends in LF, CR or both,
 * empty ones are skipped, and null bytes read as spaces.
 */
#ifndef SYSPROF_TRACE_LINES_H
#define SYSPROF_TRACE_LINES_H

#include "util/input.h"

/* The tracer's lines have 8 KiB at most. A longer one than this comes in parts. */
#define MAX_LINE	(64 * 1024)

/**
 * struct lines - a text being read
 * @input: where it comes from
 * @taken: the bytes that have been taken
 * @has_nulls: there were null bytes
 */
struct lines {
	struct input	*input;
	u64		taken;
	bool		has_nulls;
};

/**
 * struct line - a line that has not been taken
 * @text: not terminated, and valid only until the next line is looked at
 * @len: its length, without its ending
 * @next: how far ahead the next line is
 */
struct line {
	const char	*text;
	size_t		len;
	size_t		next;
};

/* Waits for the line that is @ahead bytes on. False at the end, or if that is too far. */
bool lines_peek(struct lines *lines, size_t ahead, struct line *line);

/* Takes all before the line that is @ahead bytes on. */
void lines_take(struct lines *lines, size_t ahead);

#endif /* SYSPROF_TRACE_LINES_H */
