// SPDX-License-Identifier: GPL-2.0
/*
 * Reads text saved from trace or trace_pipe. What is neither an entry nor one of
 * ftrace's own remarks is taken for a console's noise. A log may put a time stamp
 * before any line, so nothing here is looked for at the start of one.
 */
#include <stdlib.h>

#include "decode/printed.h"
#include "input/text.h"
#include "input/wrap.h"

/* A file with no entry this far in is refused. */
#define MAX_PREAMBLE	(16 << 20)
#define BROKEN \
	"by column %zu; did a terminal cut or wrap the lines, or a message interrupt them?"

/**
 * struct text - a file being read
 * @printed: takes its entries
 * @lines: its lines
 * @line: a copy of the next one
 * @joined: the same with its continuations
 * @width: the column at which lines have been found to be wrapped, or 0
 * @broken: how many entries were incomplete, not counting the file's last line
 * @broken_width: the length of the longest of their lines
 * @last_broken: the length of the latest line if it had such an entry, or 0
 * @hint: why there may be no entries
 * @ours: the header names this tracer
 */
struct text {
	struct printed	printed;
	struct lines	lines;
	char		line[MAX_LINE + 1];
	struct joined	joined;
	size_t		width;
	u64		broken;
	size_t		broken_width;
	size_t		last_broken;
	const char	*hint;
	bool		ours;
};

/* Returns what follows @mark in @line, or NULL. */
static const char *after(const char *line, const char *mark)
{
	const char *at = strstr(line, mark);

	return at ? at + strlen(mark) : NULL;
}

static char *trimmed(char *line)
{
	char *end = line + strlen(line);

	while (end > line && (end[-1] == ' ' || end[-1] == '\t'))
		end--;
	*end = '\0';
	return line + (starts_with(line, "\xef\xbb\xbf") ? 3 : 0);
}

/* A thread's name can look like the start of an entry, so each candidate is tried. */
static bool take_entry(struct text *text, const char *line)
{
	struct printed *printed = &text->printed;

	for (const char *body = line; (body = prefix_find(&printed->prefix, line, body)); body++) {
		if (printed_take(printed, body))
			return true;
		if (*body != '#')
			break;
	}
	return false;
}

/* The header's count of entries, or the mark that trace_pipe leaves where it lost some. */
static bool take_loss(struct text *text, const char *line)
{
	const char *at = after(line, "# entries-in-buffer/entries-written: ");
	struct trace *trace = text->printed.trace;
	u64 kept, written, cpu, lost = 0;

	if (!at && strstr(line, "# latency: "))
		at = after(line, ", #");
	if (at && take_dec(&at, &kept) && *at++ == '/' && take_dec(&at, &written) &&
	    (*at == ' ' || *at == ',')) {
		if (written > kept)
			trace->tally.overwritten += written - kept;
		return true;
	}
	for (at = line; (at = after(at, "CPU:"));) {
		if (!take_dec(&at, &cpu) || cpu >= MAX_CPUS || !starts_with(at, " [LOST "))
			continue;
		at += strlen(" [LOST ");
		take_dec(&at, &lost);
		classic_break(&text->printed.classic, cpu);
		trace_lost(trace, cpu, lost);
		return true;
	}
	return false;
}

static bool take_joined(struct text *text)
{
	struct joined *joined = &text->joined;
	const char *line;

	if (!join_lines(&text->lines, text->width, joined))
		return false;
	line = trimmed(joined->text);
	if (!prefix_find(&text->printed.prefix, line, line)) {
		/* The lines after it stay, since nothing shows where a remark ends. */
		if (!take_loss(text, line))
			return false;
		joined->next = joined->second_ahead;
	} else if (take_entry(text, line)) {
		text->width = joined->width ?: text->width;
	} else {
		/* An entry that fills its last line exactly may be followed by noise. */
		joined->text[joined->last_at] = '\0';
		joined->next = joined->last_ahead;
		if (!take_entry(text, trimmed(joined->text)))
			return false;
	}
	lines_take(&text->lines, joined->next);
	return true;
}

static void note_broken(struct text *text, const char *body, size_t len)
{
	struct trace *trace = text->printed.trace;

	if (starts_with(body, "sysprof_sample:"))
		trace->sink->totals->torn++;
	else if (*body == '#' || starts_with(body, "sysprof_context:"))
		classic_break(&text->printed.classic, text->printed.prefix.cpu);
	if (strstr(body, "=0x"))
		text->hint = "it was saved with options/fields set; clear that";
	else
		text->last_broken = len;
}

static void take_other(struct text *text, const char *line, size_t len)
{
	const char *kind = after(line, "sysprof_");
	const char *tracer = after(line, "# tracer: ");
	struct trace *trace = text->printed.trace;

	if (tracer) {
		text->ours = !strcmp(tracer, "sysprof");
		/* The module's events leave the tracer as it is. */
		if (!strcmp(tracer, "nop"))
			text->hint = "it is a trace of the nop tracer, without events/sysprof";
		else if (!text->ours)
			text->hint = intern_format(text->printed.strings,
						   "it is a trace of the %.40s tracer", tracer);
	} else if (starts_with(line, "sysprof_") && strchr(line, '=')) {
		text->hint = "it was saved with options/context-info clear, so it lacks threads";
	} else if (strstr(line, "ms (+") && strstr(line, "sysprof_")) {
		text->hint = "it was saved with options/verbose set; clear that";
	} else if (strlen(line) > 50 && !line[strspn(line, HEX_DIGITS " ")]) {
		text->hint = "it was saved with options/hex set; clear that";
	}
	/* An entry that has lost its prefix, as the first line of a file may well have. */
	if (kind && text->lines.taken && kind[strspn(kind, LOWER_CASE)] == ':' &&
	    (strchr(kind, '=') || !kind[strspn(kind, LOWER_CASE ":")]))
		text->last_broken = len;
	/* The end of a sample whose beginning was cut off; a broken one has been counted. */
	if (strstr(line, "sysprof_sample:") ||
	    (!trace->entries && *line && line[strlen(line) - 1] == ']' && strstr(line, " user=")))
		trace->sink->totals->torn++;
}

static void take_line(struct text *text, const struct line *next)
{
	/* The first part of a wrapped line can be well formed, as where it ends in a number. */
	bool join_first = may_be_wrapped(next, text->width);
	const char *line, *body;

	text->broken += !!text->last_broken;
	text->broken_width = MAX(text->broken_width, text->last_broken);
	text->last_broken = 0;
	*(char *)mempcpy(text->line, next->text, next->len) = '\0';
	line = trimmed(text->line);

	if (join_first && take_joined(text))
		return;
	if (!take_entry(text, line)) {
		if (!join_first && take_joined(text))
			return;
		body = prefix_find(&text->printed.prefix, line, line);
		if (body)
			note_broken(text, body, next->len);
		if (!take_loss(text, line) && !body)
			take_other(text, line, next->len);
	}
	lines_take(&text->lines, next->next);
}

/* Says what was wrong with the file, and fails if that left nothing of it. */
static int judge(struct text *text, const struct input *input, bool has_samples, bool has_entries)
{
	if (text->hint && !has_entries)
		text->broken = 0;
	if (text->broken && !has_samples)
		return fail("%s has no whole sample: its entries break off, " BROKEN, input->name,
			    text->broken_width);
	if (text->broken)
		warning("%s: skipped %" PRIu64 " entr%s off, " BROKEN, input->name, text->broken,
			text->broken == 1 ? "y that breaks" : "ies that break", text->broken_width);

	if (!text->hint && text->lines.has_nulls)
		text->hint = "it is no capture, trace.dat or tar, and is not text (options/bin?)";
	if (has_entries && text->printed.raw)
		warning("%s was saved with options/raw set, which leaves out the names",
			input->name);
	else if (!has_entries && text->ours && !text->hint)
		warning("%s has no samples", input->name);
	else if (!has_entries && !input->failed)
		return fail("%s has no entries of the sysprof tracer%s%s%s", input->name,
			    text->lines.taken < MAX_PREAMBLE ? "" : " in its first 16 MiB",
			    text->hint ? ": " : "", text->hint ?: "");
	return 0;
}

int read_text(struct sink *sink, struct input *input)
{
	struct text *text = xcalloc(1, sizeof(*text));
	struct trace *trace = trace_new(sink);
	u64 samples = sink->totals->samples;
	struct line line;
	bool has_entries;
	int err;

	text->printed.trace = trace;
	text->printed.classic.trace = trace;
	text->printed.strings = &sink->resolver->strings;
	text->lines.input = input;
	while (!sink->stopped && (trace->entries || text->lines.taken < MAX_PREAMBLE) &&
	       lines_peek(&text->lines, 0, &line))
		take_line(text, &line);

	has_entries = trace->entries;
	classic_end(&text->printed.classic);
	trace_end(trace);
	err = sink->stopped ? -1 : judge(text, input, sink->totals->samples > samples, has_entries);
	free(text);
	return err;
}
