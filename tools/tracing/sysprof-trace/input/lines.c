// SPDX-License-Identifier: GPL-2.0
/* Splits text into lines, and never waits for a byte past the end of one. */
#include "input/lines.h"

/* Returns the offset of the first line ending at or after @at, or of the end of what there is. */
static size_t find_ending(struct lines *lines, size_t at, size_t limit)
{
	struct input *input = lines->input;

	while (at < limit && input_need(input, at + 1)) {
		*input->end = '\0';
		at += strcspn(input->at + at, "\r\n");
		if (input->at + at == input->end)
			continue;
		if (input->at[at])
			break;
		input->at[at] = ' ';
		lines->has_nulls = true;
	}
	return MIN(at, limit);
}

bool lines_peek(struct lines *lines, size_t ahead, struct line *line)
{
	struct input *input = lines->input;
	size_t start = ahead, end;

	if (ahead >= INPUT_MAX_NEED - MAX_LINE)
		return false;
	while (start < ahead + MAX_LINE && input_need(input, start + 1) &&
	       (input->at[start] == '\n' || input->at[start] == '\r'))
		start++;
	end = find_ending(lines, start, ahead + MAX_LINE);
	*line = (struct line){ .text = input->at + start, .len = end - start, .next = end };
	return end > ahead;
}

void lines_take(struct lines *lines, size_t ahead)
{
	lines->input->at += ahead;
	lines->taken += ahead;
}
