// SPDX-License-Identifier: GPL-2.0
/* Folded stacks, as flamegraph.pl reads them: "thread;outermost;...;innermost count". */
#include <stdlib.h>
#include <string.h>

#include "write/folded.h"

/* flamegraph.pl reads _[k], _[i], _[j] and _[w] at the end of a name as its kind. */
static bool is_suffix(const char *text)
{
	return text[0] == '_' && text[1] == '[' && text[2] && !strcmp(text + 3, "]");
}

/* The function's name with a semicolon before it, for the caller to free. */
static char *fold_name(const struct function *function)
{
	char *folded = xmalloc(4 * strlen(function->name) + sizeof(";_[k]")), *out = folded;

	*out++ = ';';
	for (const char *in = function->name; *in; in++) {
		if (*in == ';' || is_suffix(in))
			out += sprintf(out, "\\x%02x", *in);
		else
			*out++ = *in;
	}
	*out = '\0';
	if (function_in_kernel(function))
		stpcpy(out, "_[k]");
	return folded;
}

/* A stack that ended in a space and a number would be read as having two counts. */
static void write_stack(FILE *out, const char *stack, size_t len)
{
	size_t end = len;

	while (end && strchr("0123456789.", stack[end - 1]))
		end--;
	if (end && stack[end - 1] == ' ') {
		fwrite(stack, 1, end - 1, out);
		fputs("\\x20", out);
		fwrite(stack + end, 1, len - end, out);
	} else {
		fwrite(stack, 1, len, out);
	}
}

static u64 count_before(const struct profile *profile, u64 usec, bool shares)
{
	if (shares && usec)
		usec = (double)usec * profile->usec[AFTER] / profile->usec[BEFORE];
	return profile_periods(profile, usec);
}

void write_folded(FILE *out, struct profile *profile, bool shares)
{
	char **names = xcalloc(profile->nr_functions, sizeof(*names));
	size_t *ends = xcalloc(MAX_CALL_DEPTH + 1, sizeof(*ends));
	const struct call *call;
	char *line = NULL;
	size_t room = 0;
	u32 depth;

	for (u32 id = 0; id < profile->nr_functions; id++)
		names[id] = fold_name(profile->functions[id]);

	tree_sort(&profile->tree, BY_NAME);
	for_each_call(call, depth, &profile->tree) {
		const char *name = names[call->function->id];
		size_t len = strlen(name);

		ends[depth] = ends[depth - 1] + len;
		line = xgrow(line, &room, ends[depth], 1);
		memcpy(line + ends[depth - 1], name, len);
		if (!call_ends_stack(call))
			continue;
		write_stack(out, line + 1, ends[depth] - 1);
		if (profile_is_diff(profile))
			fprintf(out, " %" PRIu64,
				count_before(profile, call->self[BEFORE], shares));
		fprintf(out, " %" PRIu64 "\n", profile_periods(profile, call->self[AFTER]));
	}

	for (u32 id = 0; id < profile->nr_functions; id++)
		free(names[id]);
	free(names);
	free(ends);
	free(line);
}
