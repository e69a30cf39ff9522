// SPDX-License-Identifier: GPL-2.0
/* The text report: totals, processes, a table and the call tree; or one function's calls. */
#include <fnmatch.h>
#include <stdlib.h>

#include "profile/short-name.h"
#include "write/call-tree.h"
#include "write/table.h"
#include "write/text.h"
#include "write/totals.h"

#define PROCESS_ROWS	10

/* Only the tracer's own ticks were filtered out. */
static bool is_whole_machine(const struct totals *totals)
{
	u64 filtered = 0;

	for (u32 cpu = 0; cpu < totals->nr_cpus; cpu++)
		filtered += totals->cpus[cpu].filtered;
	return totals->nr_cpus && filtered * totals->period <= totals->overhead_usec;
}

static void write_processes(FILE *out, const struct profile *profile,
			    const struct write_options *options)
{
	struct table table = { .limit = options->text.rows ? PROCESS_ROWS : 0 };
	struct profile *threads = profile->threads;
	size_t processes = 0;
	struct rows rows;

	tree_sum(&threads->tree);
	threads->period = profile->period;
	rows_by_groups(&rows, threads, GROUP_PROCESS);
	rows_sort(&rows, &(struct row_order){}, false);
	for (size_t i = 0; i < rows.nr; i++)
		processes += !!rows.list[i]->owner->pid;
	if (processes > 1 || (rows.nr && is_whole_machine(profile->totals[AFTER]))) {
		fputc('\n', out);
		write_more(out, write_rows(out, &rows, &table, options),
			   "--group process --limit 0");
	}
	rows_free(&rows);
}

static void write_comparison(FILE *out, const struct profile *profile, bool shares)
{
	double before = profile->usec[BEFORE] / 1e3, after = profile->usec[AFTER] / 1e3;

	fprintf(out, "\nChange in %s time: %+.1f ms, from %.1f to %.1f\n",
		profile->has_waits ? "wall-clock" : "CPU", after - before, before, after);
	fprintf(out, "%s; ~ marks a change that is within sampling noise\n",
		shares ? "Shares are compared" :
			 "Time is compared; for runs of different length, add --shares");
}

/* A C++ function may be given as it is shown, or with no template arguments and parameters. */
static bool has_name(const struct function *function, const char *name)
{
	char *shorter = short_name(function->symbol), *bare = bare_name(function->symbol);
	const char *space = strrchr(bare, ' ');
	bool same = !strcmp(name, function->name) || !strcmp(name, function->symbol) ||
		    !strcmp(name, shorter) || !strcmp(name, bare) ||
		    /* A template's name begins with the type that it returns. */
		    (space && strchr(function->symbol, '<') && !strcmp(name, space + 1));

	free(bare);
	free(shorter);
	return same;
}

/* The functions of this name, by ID, for the caller to free. If none has it, it is a pattern. */
static bool *choose_functions(const struct profile *profile, const char *name)
{
	bool *chosen = xcalloc(profile->nr_functions, sizeof(*chosen));

	for (int is_pattern = 0; is_pattern < 2; is_pattern++) {
		bool found = false;

		for (u32 id = 0; id < profile->nr_functions; id++) {
			const struct function *function = profile->functions[id];

			if (function->kind == FUNCTION_THREAD)
				continue;
			chosen[id] = is_pattern ? !fnmatch(name, function->symbol, FNM_NOESCAPE) :
						  has_name(function, name);
			found |= chosen[id];
		}
		if (found)
			return chosen;
	}
	free(chosen);
	return NULL;
}

static void write_calls(FILE *out, struct rows *rows, const char *heading,
			const struct write_options *options)
{
	struct row_order order = { .by_total = true, .direction = options->text.order.direction };
	struct table table = { heading, false, options->text.rows };

	rows_sort(rows, &order, options->shares);
	if (rows->nr) {
		fputc('\n', out);
		write_more(out, write_rows(out, rows, &table, options), "--limit 0");
	}
	rows_free(rows);
}

static void write_function(FILE *out, const struct rows *chosen, size_t which,
			   const struct write_options *options)
{
	const struct profile *profile = chosen->groups.profile;
	struct row row = *chosen->list[which], *list = &row;
	struct function function = *row.function;
	struct rows rows = { .list = &list, .nr = 1, .groups = chosen->groups };

	/* The row is of all its source lines. */
	function.name = function.symbol;
	row.function = &function;
	fputc('\n', out);
	write_rows(out, &rows, &(struct table){ "Function", true, 0 }, options);
	if (!profile_is_diff(profile))
		fprintf(out, "Total: %" PRIu64 " %s, %.3f s\n",
			profile_periods(profile, row.total[AFTER]),
			profile->has_waits ? "periods" : "samples", row.total[AFTER] / 1e6);

	rows_of_callers(&rows, profile, &function);
	write_calls(out, &rows, "Callers", options);
	rows_of_callees(&rows, profile, &function);
	write_calls(out, &rows, "Callees", options);
}

static void write_functions(FILE *out, const struct profile *profile, const bool *chosen,
			    const struct write_options *options)
{
	struct row_order order = { .by_total = true, .direction = options->text.order.direction };
	struct rows rows;

	rows_of_chosen(&rows, profile, chosen);
	rows_sort(&rows, &order, options->shares);
	for (size_t i = 0; i < rows.nr; i++)
		write_function(out, &rows, i, options);
	rows_free(&rows);
}

int write_text(FILE *out, struct profile *profile, const struct write_options *options)
{
	const struct text_options *text = &options->text;
	bool *chosen = text->function ? choose_functions(profile, text->function) : NULL;

	if (text->function && !chosen)
		return fail("no sample has a function named '%s'; --table lists them",
			    text->function);
	tree_sum(&profile->tree);
	write_profile_totals(out, profile);
	write_idle(out, profile, "--idle");
	if (profile_is_diff(profile))
		write_comparison(out, profile, options->shares);
	if (profile->threads)
		write_processes(out, profile, options);
	if (text->table && chosen) {
		write_functions(out, profile, chosen, options);
	} else if (text->table) {
		fputc('\n', out);
		write_more(out, write_table(out, profile, options), "--limit 0");
	}
	if (text->tree) {
		fputc('\n', out);
		write_call_tree(out, profile, chosen, options);
	}
	free(chosen);
	return 0;
}
