// SPDX-License-Identifier: GPL-2.0
/* Looks for the prologue before an address, where following the code finds no return. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "decode.h"
#include "prologue.h"

#define PATTERN_SIZE	4
#define PATTERN_REACH	4096

static const struct pattern {
	u8	word;
	char	bytes[PATTERN_SIZE + 1];
	bool	scratch;
} patterns[] = {
	/* mov %rsp, %rbp, and Go's lea N(%rsp), %rbp after mov %rbp, N(%rsp) */
	{ 8, "\x48\x89\xe5", false },
	{ 8, "\x48\x89\x6c\x24", false },
	{ 8, "\x48\x89\xac\x24", false },
	{ 4, "\x55\x89\xe5", false },
	/* bp pushed as one of several saved registers */
	{ 8, "\x41\x54\x55", true },
	{ 8, "\x55\x53\x48", true },
	{ 8, "\x55\x41\x57", true },
	{ 4, "\x55\x57\x56", true },
	/* bp pushed and given an argument */
	{ 8, "\x55\x48\x89\xfd", true },
	{ 8, "\x55\x48\x89\xf5", true },
	{ 8, "\x55\x48\x89\xd5", true },
};

static const struct pattern *match_pattern(const u8 *bytes, unsigned int word)
{
	const struct pattern *p;

	for (p = patterns; p < patterns + ARRAY_SIZE(patterns); p++) {
		if (bytes[0] == (u8)p->bytes[0] && p->word == word &&
		    !memcmp(bytes, p->bytes, strlen(p->bytes)))
			return p;
	}
	return NULL;
}

/*
 * Judges by the nearest prologue before @pc that saves bp. That may belong to
 * a neighbour, but neighbours are built with the same options.
 */
bool sysprof_bp_is_scratch(struct sysprof_code *code, unsigned long pc)
{
	unsigned long floor = pc - min_t(unsigned long, PATTERN_REACH, pc - code->start);
	struct sysprof_window window;
	const struct pattern *found;
	const u8 *bytes;

	sysprof_window_init(&window, code, code->start, code->end);
	while (pc-- > floor) {
		bytes = sysprof_window_get(&window, pc, PATTERN_SIZE);
		if (window.failed)
			return true;
		found = bytes ? match_pattern(bytes, code->word) : NULL;
		if (found)
			return found->scratch;
	}
	return false;
}
