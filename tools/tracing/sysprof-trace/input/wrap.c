// SPDX-License-Identifier: GPL-2.0
/*
 * A terminal breaks a line after a fixed number of columns, and a log may then drop
 * a space from its end. A program that wraps words breaks it after a space. Lines
 * that are broken in any other way are not joined: two addresses could become one.
 */
#include "decode/prefix.h"
#include "input/wrap.h"

/* Narrower, and a thread's name and PID would not be in one line. */
#define MIN_WIDTH	20
/* An entry's prefix ends within this many bytes, after a log's time stamp too. */
#define MAX_PREFIX	128
#define LOOK_AHEAD	16

static size_t columns(const struct line *line)
{
	size_t nr = 0;

	for (size_t i = 0; i < line->len; i++)
		nr += (line->text[i] & 0xc0) != 0x80;
	return nr;
}

/* Some count bytes, and some count characters. */
static bool is_full(const struct line *line, size_t width)
{
	return line->len == width || (line->len > width && columns(line) == width);
}

static bool ends_in_space(const struct line *line)
{
	return line->len && line->text[line->len - 1] == ' ';
}

bool may_be_wrapped(const struct line *line, size_t width)
{
	return width && (is_full(line, width) || ends_in_space(line));
}

/* Adds a line to @text, which has room for it and a space. Returns whether another may follow. */
static bool append(char *text, size_t *len, const struct line *line, size_t width)
{
	bool lost_space = line->len + 1 == width && !ends_in_space(line);

	memcpy(text + *len, line->text, line->len);
	*len += line->len;
	if (lost_space)
		text[(*len)++] = ' ';
	text[*len] = '\0';
	return lost_space || may_be_wrapped(line, width);
}

/* Is there a thread's name in the line that is @ahead bytes on, with the rest of a prefix? */
static bool begins_entry(struct lines *lines, size_t ahead, size_t width)
{
	char text[2 * MAX_PREFIX + 2] = "";
	size_t len = 0, first_len = 0;
	struct prefix prefix;
	struct line line;
	bool more = true;

	while (more && len < MAX_PREFIX && lines_peek(lines, ahead, &line)) {
		line.len = MIN(line.len, MAX_PREFIX);
		more = append(text, &len, &line, width);
		first_len = first_len ?: len;
		ahead = line.next;
		if (prefix_find(&prefix, text, text))
			return !prefix.comm || prefix.comm + prefix.comm_len < text + first_len;
	}
	return false;
}

/* The next line is wrapped. If one soon after it is a byte longer, it has lost a space. */
static size_t guess_width(struct lines *lines, struct line line)
{
	size_t width = columns(&line);

	for (int i = 0; i < LOOK_AHEAD && lines_peek(lines, line.next, &line); i++) {
		if (columns(&line) > width)
			return width + (columns(&line) == width + 1);
	}
	return width;
}

bool join_lines(struct lines *lines, size_t width, struct joined *joined)
{
	struct line line;
	size_t len = 0;
	bool is_new, is_header, more;

	if (!lines_peek(lines, 0, &line) || line.len >= MAX_JOINED)
		return false;
	is_new = !width || (line.len > width && !is_full(&line, width));
	width = is_new ? columns(&line) : width;
	if (width < MIN_WIDTH && !ends_in_space(&line))
		return false;
	is_header = memmem(line.text, line.len, "# ", 2);
	if (begins_entry(lines, 0, width)) {
		lines_peek(lines, 0, &line);
		width = is_new ? guess_width(lines, line) : width;
	} else if (!is_header) {
		return false;
	}

	lines_peek(lines, 0, &line);
	joined->width = ends_in_space(&line) ? 0 : width;
	joined->last_at = 0;
	joined->second_ahead = line.next;
	joined->next = line.next;
	more = append(joined->text, &len, &line, width);
	while (more && !begins_entry(lines, joined->next, width) &&
	       lines_peek(lines, joined->next, &line) && len + line.len < MAX_JOINED) {
		joined->last_at = len;
		joined->last_ahead = joined->next;
		joined->next = line.next;
		more = append(joined->text, &len, &line, width);
	}
	return joined->last_at;
}
