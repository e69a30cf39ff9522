// SPDX-License-Identifier: GPL-2.0
/* Shortens demangled names. Captures hold only those, so the demangler cannot do it. */
#include <ctype.h>
#include <stdlib.h>

#include "profile/short-name.h"
#include "util/util.h"

#define LONG_NAME	60
#define ELLIPSIS	"..."

static bool in_word(char c)
{
	return isalnum((u8)c) || c == '_';
}

/* The length of "operator<<" or the like at @at, whose brackets open nothing; or 0. */
static size_t operator_length(const char *name, const char *at)
{
	static const char * const signs[] = {
		"<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "()", "<", ">",
	};
	size_t len = strlen("operator");

	if (!starts_with(at, "operator") || (at > name && in_word(at[-1])))
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		if (!starts_with(at + len, signs[i]))
			continue;
		len += strlen(signs[i]);
		/* A space parts the sign from its template arguments. */
		return len + starts_with(at + len, " <");
	}
	return 0;
}

/* The bracket that closes the one at @at, or NULL. In parentheses, < and > may be operators. */
static const char *closing_bracket(const char *name, const char *at)
{
	int angles = 0, parentheses = 0;

	for (; *at; at++) {
		size_t skip = operator_length(name, at);

		if (skip || starts_with(at, "->")) {
			at += (skip ?: 2) - 1;
			continue;
		}
		parentheses += (*at == '(') - (*at == ')');
		if (!parentheses)
			angles += (*at == '<') - (*at == '>');
		if (!parentheses && !angles)
			return at;
	}
	return NULL;
}

/*
 * Empties the brackets that begin with @open and follow a name, or with @drop,
 * takes them away. That spares "(anonymous namespace)", a source line, and
 * Rust's "<Type as Trait>".
 */
static char *elide(const char *name, char open, bool drop)
{
	char *result = xmalloc(strlen(name) + 1), *out = result;
	const char *at = name;
	bool after_name = false;

	while (*at) {
		size_t len = operator_length(name, at);
		const char *close = at;

		if (!len && *at == open && after_name)
			close = closing_bracket(name, at);
		if (!close) {
			out = stpcpy(out, at);
			break;
		}
		if (drop && close > at) {
			at = close + 1;
			at += starts_with(at, " const") ? strlen(" const") : 0;
			continue;
		}
		if ((size_t)(close - at) > strlen(ELLIPSIS) + 1) {
			*out++ = open;
			out = stpcpy(out, ELLIPSIS);
			at = close;
		}
		after_name = len || in_word(*at) || *at == '>' || *at == ']';
		out = mempcpy(out, at, len ?: 1);
		at += len ?: 1;
	}
	*out = '\0';
	return result;
}

char *short_name(const char *name)
{
	char *result = xstrdup(name);

	for (const char *open = "<("; *open && strlen(result) > LONG_NAME; open++) {
		char *shorter = elide(result, *open, false);

		free(result);
		result = shorter;
	}
	return result;
}

char *bare_name(const char *name)
{
	char *plain = elide(name, '<', true), *bare = elide(plain, '(', true);

	free(plain);
	return bare;
}
