// SPDX-License-Identifier: GPL-2.0
/* Options' numbers, and tables of options. */
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>

#include "util/arguments.h"
#include "util/memory.h"
#include "util/message.h"

int parse_number(const char *option, const char *arg, u64 min, u64 max, u64 *value)
{
	char *end;

	errno = 0;
	*value = strtoull(arg, &end, 10);
	if (!isdigit((u8)*arg) || *end || errno || *value < min || *value > max)
		return fail("%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'",
			    option, min, max, arg);
	return 0;
}

int parse_seconds(const char *option, const char *arg, u64 *nsec)
{
	char *end;
	double seconds = strtod(arg, &end);

	if (end == arg || *end || !(seconds >= 0 && seconds < 1e10))
		return fail("%s takes a number of seconds, such as 2.5, not '%s'", option, arg);
	*nsec = seconds * NSEC_PER_SEC + 0.5;
	return 0;
}

const struct option *join_options(const struct option *own, const struct option *more,
				  const struct option *yet_more)
{
	const struct option *tables[] = { own, more, yet_more };
	static struct option *all;
	size_t nr = 0;

	for (size_t i = 0; i < ARRAY_SIZE(tables) && tables[i]; i++) {
		for (const struct option *option = tables[i]; option->name; option++) {
			all = xrealloc(all, nr + 2, sizeof(*all));
			all[nr++] = *option;
		}
	}
	all[nr] = (struct option){};
	return all;
}
