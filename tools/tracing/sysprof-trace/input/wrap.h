/* SPDX-License-Identifier: GPL-2.0 */
/* Puts together a line that a terminal has wrapped. */
#ifndef SYSPROF_TRACE_WRAP_H
#define SYSPROF_TRACE_WRAP_H

#include "input/lines.h"

/* The tracer's longest line, with room for a log's time stamp. */
#define MAX_JOINED	(9 * 1024)

/**
 * struct joined - the next line, and those that may continue it
 * @text: all of them as one
 * @next: how far ahead the line after them is
 * @second_ahead: how far ahead the second of them is
 * @last_at: where the last of them begins in @text
 * @last_ahead: how far ahead the last of them is
 * @width: the length of the first, if it is one at which they were wrapped; or 0
 */
struct joined {
	char	text[MAX_JOINED + 1];
	size_t	next;
	size_t	second_ahead;
	size_t	last_at;
	size_t	last_ahead;
	size_t	width;
};

/* Can the line go on in the next, if the text is wrapped at @width? That is 0 if it is not. */
bool may_be_wrapped(const struct line *line, size_t width);

/*
 * Takes nothing from @lines. @width is that of earlier wrapped lines, or 0. Returns
 * false if no line continues the next. Only parsing the result shows that it is right.
 */
bool join_lines(struct lines *lines, size_t width, struct joined *joined);

#endif /* SYSPROF_TRACE_WRAP_H */
