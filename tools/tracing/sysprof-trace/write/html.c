// SPDX-License-Identifier: GPL-2.0
/*
 * The flame graph: the files in page/, with the profile as JSON, in one HTML
 * file. page/profile.js describes the JSON.
 */
#include <stdlib.h>
#include <string.h>

#include "profile/short-name.h"
#include "profile/waiter.h"
#include "write/advice.h"
#include "write/html.h"
#include "write/timeline.h"
#include "write/totals.h"

/* The build makes these strings from the files in page/. */
extern const char page_html[], page_style[], page_script[];

/**
 * struct page - the samples so far
 * @profile: its tree has the stacks, which all threads share
 * @options: from the command line
 * @timelines: which thread had which stack when
 * @threads: by side and thread ID, the function that stands for the thread
 * @stacks: by the call where a stack ends, its number plus one
 */
struct page {
	struct profile			*profile;
	const struct write_options	*options;
	struct timeline			timelines[NR_SIDES];
	struct map			threads;
	struct map			stacks;
};

static void *create_page(struct profile *profile, const struct write_options *options)
{
	struct page *page = xcalloc(1, sizeof(*page));

	profile->detail |= PROFILE_SHARED_STACKS;
	page->profile = profile;
	page->options = options;
	return page;
}

static void free_page(void *state)
{
	struct page *page = state;

	for (enum side side = BEFORE; side < NR_SIDES; side++)
		timeline_free(&page->timelines[side]);
	map_free(&page->threads);
	map_free(&page->stacks);
	free(page);
}

/* The call that has the same path as @call, but below @thread. */
static struct call *below_thread(struct tree *tree, const struct call *call,
				 const struct function *thread)
{
	if (!call->function)
		return tree_call(tree, &tree->root, thread);
	return tree_call(tree, below_thread(tree, call->caller, thread), call->function);
}

static int add_sample(void *state, enum side side, const struct sample *sample)
{
	struct page *page = state;
	const struct call *call = profile_add(page->profile, sample);
	const struct function *thread = map_get(&page->threads, side, sample->thread->id);
	uintptr_t number;

	if (!thread) {
		thread = profile_thread(page->profile, sample->thread);
		map_set(&page->threads, side, sample->thread->id, (void *)thread);
	}
	/* The table has a row for [softirq], and for a thread that has samples with no frames. */
	if (thread->kind == FUNCTION_MARKER || !call->function)
		call = below_thread(&page->profile->tree, call, thread);

	number = (uintptr_t)map_get(&page->stacks, (uintptr_t)call, 0);
	if (!number) {
		number = page->stacks.used + 1;
		map_set(&page->stacks, (uintptr_t)call, 0, (void *)number);
	}
	timeline_add(&page->timelines[side], thread, number - 1, sample);
	return 0;
}

/* Each base64 digit has five bits, lowest first, and a sixth if more follow. */
static void write_packed(FILE *out, u64 number)
{
	static const char digits[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

	for (; number >= 32; number /= 32)
		fputc(digits[32 + number % 32], out);
	fputc(digits[number], out);
}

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

static void write_advice_string(FILE *out, const struct totals *totals)
{
	char *text = NULL;
	size_t size;
	FILE *lines = open_memstream(&text, &size);

	if (lines) {
		write_advice(lines, totals);
		fclose(lines);
	}
	write_string(out, text ?: "");
	free(text);
}

static int compare_functions(const void *a, const void *b)
{
	return function_compare(*(struct function * const *)a, *(struct function * const *)b);
}

static void write_frame(FILE *out, const struct function *function, bool full_name)
{
	static const char * const kinds[NR_FUNCTION_KINDS] = {
		[FRAME_USER]		= "user",
		[FRAME_KERNEL]		= "kernel",
		[FRAME_GUEST_USER]	= "guest user",
		[FRAME_GUEST_KERNEL]	= "guest kernel",
		[FUNCTION_THREAD]	= "thread",
		[FUNCTION_MARKER]	= "marker",
	};
	char *label = short_name(function->name);

	fputc('[', out);
	write_string(out, function->name);
	fputc(',', out);
	write_string(out, function->place);
	fprintf(out, ",\"%s\"",
		function->state ? state_name(function->state) : kinds[function->kind]);
	if (!full_name && strcmp(label, function->name)) {
		fputc(',', out);
		write_string(out, label);
	}
	fputc(']', out);
	free(label);
}

/* Returns each function's index among the frames, by its ID. Threads of one name share one. */
static u32 *write_frames(FILE *out, const struct page *page)
{
	const struct profile *profile = page->profile;
	u32 nr = profile->nr_functions, written = 0, *indexes = xcalloc(nr, sizeof(*indexes));
	const struct function **sorted = xcalloc(nr, sizeof(*sorted));

	for (u32 i = 0; i < nr; i++)
		sorted[i] = profile->functions[i];
	qsort(sorted, nr, sizeof(*sorted), compare_functions);

	for (u32 i = 0; i < nr; i++) {
		if (!i || function_compare(sorted[i - 1], sorted[i])) {
			fputs(written++ ? ",\n" : "", out);
			write_frame(out, sorted[i], page->options->full_names);
		}
		indexes[sorted[i]->id] = written - 1;
	}
	free(sorted);
	return indexes;
}

static u32 steps_to_waiter(const struct call *call)
{
	const struct call *waiter = waiter_of(call);
	u32 steps = 0;

	for (; call != waiter; call = call->caller)
		steps++;
	return steps;
}

/* Returns each stack's index in the order written, by its number. */
static u32 *write_stacks(FILE *out, const struct page *page, const u32 *frames)
{
	u32 *indexes = xcalloc(page->stacks.used, sizeof(*indexes));
	u32 *path = xcalloc(MAX_CALL_DEPTH, sizeof(*path));
	u32 depth, shared = 0, written = 0;
	const struct call *call;
	u64 depths = 0;

	fputs("\"stacks\":\"", out);
	for_each_call(call, depth, &page->profile->tree) {
		uintptr_t number = (uintptr_t)map_get(&page->stacks, (uintptr_t)call, 0);

		path[depth - 1] = frames[call->function->id];
		shared = MIN(shared, depth - 1);
		if (!number)
			continue;
		write_packed(out, shared);
		write_packed(out, depth - shared);
		for (; shared < depth; shared++)
			write_packed(out, path[shared]);
		if (call_is_wait(call))
			write_packed(out, steps_to_waiter(call));
		indexes[number - 1] = written++;
		depths += depth;
	}
	fprintf(out, "\",\n\"depths\":%" PRIu64, depths);
	free(path);
	return indexes;
}

/* The greatest common divisor of the cells' times: as a rule, the period. */
static u64 time_unit(const struct timeline *timeline)
{
	u64 unit = 0;

	for (size_t i = 0; i < timeline->nr_tracks; i++) {
		const struct track *track = timeline->tracks[i];

		for (size_t j = 0; j < track->nr_cells; j++) {
			for (u64 other = track->cells[j].usec, rest; other; other = rest) {
				rest = unit % other;
				unit = other;
			}
		}
	}
	return unit ?: 1;
}

static void write_cells(FILE *out, const struct track *track, u64 slot, u64 unit,
			const u32 *stacks)
{
	for (size_t i = 0; i < track->nr_cells; i++) {
		const struct cell *cell = &track->cells[i];

		write_packed(out, cell->slot - slot);
		write_packed(out, stacks[cell->stack]);
		write_packed(out, 2 * (cell->usec / unit) + (cell->samples != 1));
		if (cell->samples != 1)
			write_packed(out, cell->samples);
		slot = cell->slot;
	}
}

static void write_waits(FILE *out, const struct track *track, u64 start, const u32 *stacks)
{
	for (size_t i = 0; i < track->nr_waits; i++) {
		const struct long_wait *wait = &track->waits[i];

		write_packed(out, wait->start - start);
		write_packed(out, stacks[wait->stack]);
		write_packed(out, wait->usec);
		write_packed(out, wait->samples);
	}
}

static void write_side(FILE *out, struct page *page, enum side side, const u32 *frames,
		       const u32 *stacks)
{
	const struct profile *profile = page->profile;
	struct timeline *timeline = &page->timelines[side];
	char *totals = totals_text(side_label(profile, side), profile->totals[side],
				   profile->samples[side]);
	u64 unit, width;

	timeline_merge(timeline);
	unit = time_unit(timeline);
	width = timeline_slot_width(timeline);

	fputs("{\"totals\":", out);
	write_string(out, totals);
	fputs(",\n\"advice\":", out);
	write_advice_string(out, profile->totals[side]);
	fprintf(out, ",\n\"grain\":%.17g,\"unit\":%" PRIu64 ",\"cells\":%zu,\n",
		profile->usec[side] ? profile->squares[side] / profile->usec[side] : DEFAULT_PERIOD,
		unit, timeline->nr_cells);
	fprintf(out, "\"start\":%" PRIu64 ",\"slotWidth\":%" PRIu64 ",\"slots\":%" PRIu64 ",\n",
		timeline->first * width, width, timeline_slots(timeline));
	fputs("\"threads\":[", out);
	for (size_t i = 0; i < timeline->nr_tracks; i++) {
		const struct track *track = timeline->tracks[i];
		const struct thread *thread = track->thread->thread;
		/* In a diff, one entry stands for all threads of its name. */
		bool has_ids = !profile_is_diff(profile);

		fprintf(out, "%s[%u,%d,%d,\"", i ? ",\n" : "", frames[track->thread->id],
			has_ids ? thread->pid : 0, has_ids ? thread->tid : 0);
		write_cells(out, track, timeline->first, unit, stacks);
		if (track->nr_waits)
			fputs("\",\"", out);
		write_waits(out, track, timeline->first * width, stacks);
		fputs("\"]", out);
	}
	fputs("]}", out);
	free(totals);
}

static void write_json(FILE *out, struct page *page)
{
	u32 *frames, *stacks;

	fputs("{\"title\":", out);
	write_title(out, page->profile);
	fprintf(out, ",\n\"shares\":%s,\n\"frames\":[", page->options->shares ? "true" : "false");
	frames = write_frames(out, page);
	fputs("],\n", out);
	stacks = write_stacks(out, page, frames);
	fputs(",\n\"sides\":[", out);
	if (profile_is_diff(page->profile)) {
		write_side(out, page, BEFORE, frames, stacks);
		fputs(",\n", out);
	}
	write_side(out, page, AFTER, frames, stacks);
	fputs("]}", out);
	free(stacks);
	free(frames);
}

/* Copies the page from @rest up to @slot, and returns what follows that. */
static const char *write_until(FILE *out, const char *rest, const char *slot)
{
	const char *end = strstr(rest, slot);

	fwrite(rest, 1, end - rest, out);
	return end + strlen(slot);
}

static int write_page(void *state, FILE *out)
{
	const char *rest = write_until(out, page_html, "@STYLE@");

	fputs(page_style, out);
	rest = write_until(out, rest, "@PROFILE@");
	write_json(out, state);
	rest = write_until(out, rest, "@SCRIPT@");
	fputs(page_script, out);
	fputs(rest, out);
	return 0;
}

const struct sample_writer html_writer = {
	.create	= create_page,
	.add	= add_sample,
	.write	= write_page,
	.free	= free_page,
};
