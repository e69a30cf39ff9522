// SPDX-License-Identifier: GPL-2.0
/*
 * The forms of the prefix:
 *
 *	sqlite3-93      [001] d.h1.    12.345678:	the default
 *	sqlite3-93   (   91) [001]    12.345678:	record-tgid, noirq-info
 *	sqlite3-93        1d.h1. 1234us+:		latency-format
 *	93 1 12345678000				raw
 */
#include <ctype.h>

#include "decode/fields.h"
#include "decode/prefix.h"
#include "model/sample.h"

#define MAX_COMM	15
#define MAX_FLAGS	8

struct cursor {
	const char	*start;
	const char	*at;
};

static size_t back_over(struct cursor *c, const char *set)
{
	const char *from = c->at;

	while (c->at > c->start && strchr(set, c->at[-1]))
		c->at--;
	return from - c->at;
}

static bool back_text(struct cursor *c, const char *text)
{
	size_t len = strlen(text);

	if ((size_t)(c->at - c->start) < len || memcmp(c->at - len, text, len))
		return false;
	c->at -= len;
	return true;
}

static bool back_number(struct cursor *c, u64 max, u64 *value)
{
	const char *digits;

	while (c->at > c->start && isdigit((u8)c->at[-1]))
		c->at--;
	digits = c->at;
	return take_dec(&digits, value) && *value <= max;
}

static void back_spaces(struct cursor *c)
{
	while (c->at > c->start && c->at[-1] == ' ')
		c->at--;
}

bool take_time(const char **at, u64 *time)
{
	u64 scale = NSEC_PER_SEC;

	if (!take_dec(at, time))
		return false;
	if (**at != '.')
		return true;
	*time *= NSEC_PER_SEC;
	for (++*at; isdigit((u8)**at); ++*at) {
		scale /= 10;
		*time += (**at - '0') * scale;
	}
	return scale < NSEC_PER_SEC;
}

static bool back_task(struct cursor *c, struct prefix *prefix)
{
	u64 pid;

	back_spaces(c);
	if (back_text(c, ")") && !(back_over(c, " -0123456789") && back_text(c, "(")))
		return false;
	back_spaces(c);
	if (!back_number(c, INT32_MAX, &pid) || !back_text(c, "-"))
		return false;
	prefix->pid = pid;
	prefix->comm = c->at - MIN(c->at - c->start, MAX_COMM);
	while (*prefix->comm == ' ')
		prefix->comm++;
	prefix->comm_len = c->at - prefix->comm;
	return true;
}

static bool parse_default(struct cursor c, struct prefix *prefix, u64 *cpu)
{
	const char *end = c.at, *time;

	back_over(&c, "0123456789.");
	time = c.at;
	if (!take_time(&time, &prefix->time) || time != end)
		return false;
	back_spaces(&c);
	for (int i = 0; i < MAX_FLAGS && c.at > c.start && !strchr(" ]", c.at[-1]); i++)
		c.at--;
	back_spaces(&c);
	return back_text(&c, "]") && back_number(&c, MAX_CPUS - 1, cpu) && back_text(&c, "[") &&
	       back_task(&c, prefix);
}

static bool parse_latency(struct cursor c, struct prefix *prefix, u64 *cpu)
{
	const char *flags;
	bool micro;

	back_over(&c, " +!#*@$");
	micro = back_text(&c, "us");
	if (!back_number(&c, UINT64_MAX / NSEC_PER_USEC, &prefix->time))
		return false;
	prefix->relative = true;
	/* 0 would mean no time at all. */
	prefix->time = prefix->time * (micro ? NSEC_PER_USEC : 1) + 1;
	back_spaces(&c);
	while (c.at > c.start && c.at[-1] != ' ')
		c.at--;
	flags = c.at;
	return take_dec(&flags, cpu) && *cpu < MAX_CPUS && *flags != ' ' && back_task(&c, prefix);
}

static bool parse_raw(struct cursor c, struct prefix *prefix, u64 *cpu)
{
	u64 pid;

	if (!back_number(&c, UINT64_MAX, &prefix->time) || !back_text(&c, " ") ||
	    !back_number(&c, MAX_CPUS - 1, cpu) || !back_text(&c, " ") ||
	    !back_number(&c, INT32_MAX, &pid))
		return false;
	prefix->pid = pid;
	prefix->comm = NULL;
	return c.at == c.start;
}

static bool parse_prefix(struct prefix *prefix, const char *line, const char *body)
{
	struct cursor c = { line, body };
	bool parsed;
	u64 cpu = 0;

	prefix->relative = false;
	if (back_text(&c, ": "))
		parsed = parse_default(c, prefix, &cpu) || parse_latency(c, prefix, &cpu);
	else
		parsed = back_text(&c, " ") && parse_raw(c, prefix, &cpu);
	prefix->cpu = cpu;
	return parsed;
}

const char *prefix_find(struct prefix *prefix, const char *line, const char *from)
{
	for (const char *body = from; (body = strpbrk(body, "#s")); body++) {
		if (starts_with(body, *body == '#' ? "# " : "sysprof_") &&
		    parse_prefix(prefix, line, body))
			return body;
	}
	return NULL;
}
