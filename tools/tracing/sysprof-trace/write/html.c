// SPDX-License-Identifier: GPL-2.0
/*
 * The flame graph: the files in page/, with the profile as JSON, in one HTML
 * file. page/model.js describes the JSON.
 */
#include <stdlib.h>
#include <string.h>

#include "write/totals.h"
#include "write/write.h"

/* The build makes these strings from the files in page/. */
extern const char page_html[], page_style[], page_script[];

/* @text is valid UTF-8. With no "<" in it, it cannot end the script element. */
static void write_string(FILE *out, const char *text)
{
	fputc('"', out);
	for (; *text; text++) {
		if ((u8)*text < ' ' || strchr("\"\\<", *text))
			fprintf(out, "\\u%04x", *text);
		else
			fputc(*text, out);
	}
	fputc('"', out);
}

static void write_title(FILE *out, const struct profile *profile)
{
	char *raw = profile_is_diff(profile) ?
		    xasprintf("%s \u2192 %s", profile->titles[BEFORE], profile->titles[AFTER]) :
		    xstrdup(profile->titles[AFTER]);
	char *title = printable(raw);

	write_string(out, title);
	free(title);
	free(raw);
}

static void write_side(FILE *out, const struct profile *profile, enum side side)
{
	char *text = totals_text(side_label(profile, side), profile->totals[side],
				 profile->samples[side]);

	write_string(out, text);
	free(text);
}

static int compare_functions(const void *a, const void *b)
{
	return function_compare(*(struct function * const *)a, *(struct function * const *)b);
}

/* Returns each function's index among the frames, by its ID. Threads of one name share one. */
static u32 *write_frames(FILE *out, const struct profile *profile)
{
	static const char * const kinds[NR_FUNCTION_KINDS] = {
		[FRAME_USER]		= "user",
		[FRAME_KERNEL]		= "kernel",
		[FRAME_GUEST_USER]	= "guest user",
		[FRAME_GUEST_KERNEL]	= "guest kernel",
		[FUNCTION_THREAD]	= "thread",
		[FUNCTION_MARKER]	= "marker",
	};
	u32 nr = profile->nr_functions, written = 0, *indexes = xcalloc(nr, sizeof(*indexes));
	const struct function **sorted = xcalloc(nr, sizeof(*sorted));

	for (u32 i = 0; i < nr; i++)
		sorted[i] = profile->functions[i];
	qsort(sorted, nr, sizeof(*sorted), compare_functions);

	for (u32 i = 0; i < nr; i++) {
		if (!i || function_compare(sorted[i - 1], sorted[i])) {
			fputs(written++ ? ",\n[" : "[", out);
			write_string(out, sorted[i]->name);
			fputc(',', out);
			write_string(out, sorted[i]->place);
			fprintf(out, ",\"%s\"]", kinds[sorted[i]->kind]);
		}
		indexes[sorted[i]->id] = written - 1;
	}
	free(sorted);
	return indexes;
}

static void write_threads(FILE *out, const struct profile *profile)
{
	for (const struct call *call = profile->tree.root.callees; call; call = call->next) {
		fputs("{\"name\":", out);
		write_string(out, call->function->name);
		/* In a diff, one entry stands for all threads of its name. */
		fprintf(out, ",\"tid\":%d}%s",
			profile_is_diff(profile) ? 0 : call->function->thread->tid,
			call->next ? ",\n" : "");
	}
}

static void write_stacks(FILE *out, const struct profile *profile, const u32 *indexes)
{
	u32 *path = xcalloc(MAX_CALL_DEPTH, sizeof(*path));
	u32 depth, shared = 0, nr_threads = 0;
	const char *separator = "";
	const struct call *call;

	for_each_call(call, depth, &profile->tree) {
		nr_threads += depth == 1;
		path[depth - 1] = indexes[call->function->id];
		shared = MIN(shared, depth - 1);
		if (!call_ends_stack(call))
			continue;
		fprintf(out, "%s[%u,%" PRIu64 ",%" PRIu64 ",%u", separator, nr_threads - 1,
			profile_periods(profile, call->self[BEFORE]),
			profile_periods(profile, call->self[AFTER]), shared);
		for (; shared < depth; shared++)
			fprintf(out, ",%u", path[shared]);
		fputc(']', out);
		separator = ",\n";
	}
	free(path);
}

static void write_json(FILE *out, const struct profile *profile)
{
	u32 *indexes;

	fputs("{\"title\":", out);
	write_title(out, profile);
	fputs(",\n\"totals\":[", out);
	if (profile_is_diff(profile)) {
		write_side(out, profile, BEFORE);
		fputc(',', out);
	}
	write_side(out, profile, AFTER);
	fputs("],\n\"frames\":[", out);
	indexes = write_frames(out, profile);
	fputs("],\n\"threads\":[", out);
	write_threads(out, profile);
	fputs("],\n\"stacks\":[", out);
	write_stacks(out, profile, indexes);
	fputs("]}", out);
	free(indexes);
}

/* Copies the page from @rest up to @slot, and returns what follows that. */
static const char *write_until(FILE *out, const char *rest, const char *slot)
{
	const char *end = strstr(rest, slot);

	fwrite(rest, 1, end - rest, out);
	return end + strlen(slot);
}

void write_html(FILE *out, struct profile *profile)
{
	const char *rest = write_until(out, page_html, "@STYLE@");

	fputs(page_style, out);
	rest = write_until(out, rest, "@PROFILE@");
	tree_sort(&profile->tree, BY_NAME);
	write_json(out, profile);
	rest = write_until(out, rest, "@SCRIPT@");
	fputs(page_script, out);
	fputs(rest, out);
}
