// SPDX-License-Identifier: GPL-2.0
/* The table of functions, with their self and total time. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "write/write.h"

#define MAX_PLACE_WIDTH	32

struct row {
	const struct function	*function;
	u64			self[NR_SIDES];
	u64			total[NR_SIDES];
	double			keys[2];
	u32			active;		/* its calls on the path being summed */
};

/* Adds the samples at and below @call to @sum. Recursion counts once in a total. */
static void sum_call(const struct call *call, struct row *rows, u64 *sum)
{
	struct row *row = &rows[call->function->id];
	u64 total[NR_SIDES] = { call->self[BEFORE], call->self[AFTER] };

	row->active++;
	for (const struct call *callee = call->callees; callee; callee = callee->next)
		sum_call(callee, rows, total);
	row->active--;

	for (enum side side = BEFORE; side < NR_SIDES; side++) {
		row->self[side] += call->self[side];
		if (!row->active)
			row->total[side] += total[side];
		sum[side] += total[side];
	}
}

/* Without a diff, this is simply the share. */
static double change(const struct profile *profile, const u64 *count)
{
	return profile_percent(profile, AFTER, count[AFTER]) -
	       profile_percent(profile, BEFORE, count[BEFORE]);
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *a = left, *b = right;

	for (size_t i = 0; i < ARRAY_SIZE(a->keys); i++) {
		if (a->keys[i] != b->keys[i])
			return a->keys[i] < b->keys[i] ? 1 : -1;
	}
	return function_compare(a->function, b->function);
}

static size_t make_rows(const struct profile *profile, bool by_total, struct row *rows)
{
	u64 all[NR_SIDES] = {};
	size_t nr = 0;

	for (const struct call *call = profile->tree.root.callees; call; call = call->next)
		sum_call(call, rows, all);

	for (u32 id = 0; id < profile->nr_functions; id++) {
		struct row row = rows[id];

		row.function = profile->functions[id];
		/* A thread has self time only where a sample has no frames. */
		if (row.function->kind == FUNCTION_THREAD && !row.self[BEFORE] && !row.self[AFTER])
			continue;
		row.keys[by_total] = fabs(change(profile, row.self));
		row.keys[!by_total] = fabs(change(profile, row.total));
		rows[nr++] = row;
	}
	qsort(rows, nr, sizeof(*rows), compare_rows);
	return nr;
}

static int characters(const char *text)
{
	int nr = 0;

	for (; *text; text++)
		nr += (*text & 0xc0) != 0x80;
	return nr;
}

static void write_change(FILE *out, const struct profile *profile, const u64 *count)
{
	fprintf(out, "%+7.2f%% %6.2f%% %6.2f%%  ", change(profile, count),
		profile_percent(profile, BEFORE, count[BEFORE]),
		profile_percent(profile, AFTER, count[AFTER]));
}

static void write_row(FILE *out, const struct profile *profile, const struct row *row, int width)
{
	const char *place = *row->function->place ? row->function->place : "-";

	if (profile_is_diff(profile)) {
		write_change(out, profile, row->self);
		write_change(out, profile, row->total);
	} else {
		fprintf(out, "%6.2f%% %6.2f%% %9" PRIu64 "  ", change(profile, row->self),
			change(profile, row->total), profile_periods(profile, row->self[AFTER]));
	}
	fprintf(out, "%s%*s  %s\n", place, MAX(0, width - characters(place)), "",
		row->function->name);
}

size_t write_table(FILE *out, const struct profile *profile, const struct text_options *options)
{
	struct row *rows = xcalloc(profile->nr_functions, sizeof(*rows));
	size_t nr = make_rows(profile, options->by_total, rows);
	size_t shown = MIN(nr, options->rows ?: nr);
	int width = strlen("File");

	for (size_t i = 0; i < shown; i++)
		width = MAX(width, MIN(characters(rows[i].function->place), MAX_PLACE_WIDTH));

	if (profile_is_diff(profile))
		fprintf(out, "%8s %7s %7s  %8s %7s %7s  ",
			"Self", "Before", "After", "Total", "Before", "After");
	else
		fprintf(out, "%7s %7s %9s  ", "Self", "Total", "Samples");
	fprintf(out, "%-*s  Function\n", width, "File");
	for (size_t i = 0; i < shown; i++)
		write_row(out, profile, &rows[i], width);
	free(rows);
	return nr - shown;
}

int parse_sort(const char *arg, struct text_options *options)
{
	options->by_total = !strcmp(arg, "total");
	if (!options->by_total && strcmp(arg, "self"))
		return fail("--sort takes self or total, not '%s'", arg);
	return 0;
}
