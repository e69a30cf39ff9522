// SPDX-License-Identifier: GPL-2.0
/* The arguments of --group and --sort. */
#include "write/text-options.h"

#define OTHER_KEYS	"process, thread, cgroup or file"

/* In the order of the keys' bits. */
static const char * const group_names[] = { "process", "thread", "cgroup", "file", "function" };

/* 0 if there is none. */
static unsigned int group_named(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(group_names); i++) {
		if (!strcmp(name, group_names[i]))
			return 1 << i;
	}
	return 0;
}

int parse_group(const char *arg, struct text_options *options)
{
	char *rest = strdupa(arg);

	while (rest) {
		const char *word = strsep(&rest, ",");

		if (!group_named(word))
			return fail("--group takes function, %s, not '%s'", OTHER_KEYS, word);
		options->groups |= group_named(word);
	}
	return 0;
}

int parse_sort(const char *arg, struct text_options *options)
{
	struct row_order *order = &options->order;
	char *rest = strdupa(arg);

	while (rest) {
		const char *word = strsep(&rest, ",");
		unsigned int key = group_named(word);

		if (!strcmp(word, "self") || !strcmp(word, "total"))
			order->by_total = !strcmp(word, "total");
		else if (!strcmp(word, "grew"))
			order->direction = GREW;
		else if (!strcmp(word, "shrank"))
			order->direction = SHRANK;
		else if (!key)
			return fail("--sort takes self, total, grew, shrank, %s, not '%s'",
				    OTHER_KEYS, word);
		else if (key == GROUP_FUNCTION || order->section)
			options->groups |= key;
		else
			order->section = key;
	}
	return 0;
}
