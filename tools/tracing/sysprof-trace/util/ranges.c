// SPDX-License-Identifier: GPL-2.0
/* Lists of numbers, such as 0,2-3. */
#include <stdlib.h>

#include "util/ranges.h"

static int add_range(struct ranges *list, const char *option, char *text, u64 max)
{
	char *dash = *text ? strchr(text + 1, '-') : NULL;
	struct range range;

	if (dash)
		*dash = '\0';
	if (parse_number(option, text, 0, max, &range.first) ||
	    parse_number(option, dash ? dash + 1 : text, range.first, max, &range.last))
		return -1;
	list->ranges = xrealloc(list->ranges, list->nr + 1, sizeof(range));
	list->ranges[list->nr++] = range;
	return 0;
}

int add_ranges(struct ranges *list, const char *option, const char *arg, u64 max)
{
	char *copy = xstrdup(arg), *rest = copy;
	int err = 0;

	while (rest && !err)
		err = add_range(list, option, strsep(&rest, ","), max);
	free(copy);
	return err ?: 1;
}

bool in_ranges(const struct ranges *list, u64 value)
{
	for (size_t i = 0; i < list->nr; i++) {
		if (value >= list->ranges[i].first && value <= list->ranges[i].last)
			return true;
	}
	return !list->nr;
}
