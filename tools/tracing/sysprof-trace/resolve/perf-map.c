// SPDX-License-Identifier: GPL-2.0
/* A line has a function's address and size in hexadecimal, and then its name. */
#include <stdlib.h>

#include "resolve/perf-map.h"

/* Reads as much of a line as fits in @text. Returns false at the end, or at a null byte. */
static bool read_part(FILE *file, char *text, struct perf_map_line *line)
{
	size_t len;

	if (!fgets(text, MAX_PERF_MAP_LINE, file))
		return false;
	len = strlen(text);
	line->length += len;
	line->finished = len && text[len - 1] == '\n';
	return len && (line->finished || len == MAX_PERF_MAP_LINE - 1 || feof(file));
}

bool perf_map_next(FILE *file, struct perf_map_line *line)
{
	char rest[MAX_PERF_MAP_LINE], *at;

	line->length = 0;
	if (!read_part(file, line->text, line))
		return false;
	while (!line->finished && read_part(file, rest, line))
		;
	line->text[strcspn(line->text, "\r\n")] = '\0';
	line->start = strtoull(line->text, &at, 16);
	line->size = strtoull(at, &at, 16);
	line->name = at + strspn(at, " \t");
	if (line->name == at || !*line->name)
		line->name = NULL;
	return line->finished || feof(file);
}
