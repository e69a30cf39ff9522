// SPDX-License-Identifier: GPL-2.0
/*
 * Hands saved descriptions of entries to libtraceevent. Its parser trusts them,
 * and damage can crash it, so it gets only what has the shape that a kernel writes.
 */
#include <event-parse.h>
#include <regex.h>
#include <stdlib.h>

#include "input/formats.h"
#include "util/util.h"

#define WORD		"[a-z_][a-z0-9_]*"
#define NUMBER		"[0-9]{1,7}"
#define PLACE		";\toffset:" NUMBER ";\tsize:" NUMBER ";\tsigned:[01];\n"
#define FIELDS		"(\tfield:(" WORD " )+" WORD "(\\[[0-9]{0,4}])?" PLACE ")+\n"
#define HEADER(field)	"\tfield: " WORD " " field PLACE

struct shape {
	const char	*pattern;
	regex_t		regex;
	bool		compiled;
};

/* Returns how much of the text has the shape. */
static int match_shape(struct shape *shape, const char *text)
{
	regmatch_t match;

	if (!shape->compiled)
		shape->compiled = !regcomp(&shape->regex, shape->pattern, REG_EXTENDED);
	return shape->compiled && !regexec(&shape->regex, text, 1, &match, 0) ? match.rm_eo : 0;
}

bool parse_header_page(struct tep_handle *tep, char *text)
{
	static struct shape shape = {
		.pattern = "^" HEADER("timestamp") HEADER("commit") HEADER("overwrite")
			   HEADER("data"),
	};
	int len = match_shape(&shape, text);

	return len && !tep_parse_header_page(tep, text, len, 0);
}

bool parse_event_format(struct tep_handle *tep, const char *text)
{
	static struct shape shape = {
		.pattern = "^name: " WORD "\nID: " NUMBER "\nformat:\n" FIELDS FIELDS,
	};
	int len = match_shape(&shape, text);
	char *fields = xasprintf("%.*sprint fmt: \"\"\n", len, text);
	bool ok = len && !tep_parse_event(tep, fields, strlen(fields), "ftrace");

	free(fields);
	return ok;
}
