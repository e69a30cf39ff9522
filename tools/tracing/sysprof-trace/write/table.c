// SPDX-License-Identifier: GPL-2.0
/* Tables of functions, files, processes, threads and cgroups, with their time. */
#include <stdlib.h>
#include <string.h>

#include "profile/change.h"
#include "profile/short-name.h"
#include "write/table.h"

/* A longer name pushes the rest of its own row aside. */
#define MAX_WIDTH	32

/* The columns that name a row, but for the function. */
enum column { PID, PROCESS, TID, THREAD, CGROUP, CODE_FILE, NR_COLUMNS };

static const struct {
	const char	*heading;
	unsigned int	keys;
	bool		is_id;
} columns[NR_COLUMNS] = {
	[PID]		= { "PID", GROUP_PROCESS | GROUP_THREAD, true },
	[PROCESS]	= { "Process", GROUP_PROCESS, false },
	[TID]		= { "TID", GROUP_THREAD, true },
	[THREAD]	= { "Thread", GROUP_THREAD, false },
	[CGROUP]	= { "Cgroup", GROUP_CGROUP, false },
	[CODE_FILE]	= { "File", GROUP_CODE, false },
};

struct layout {
	const struct profile		*profile;
	const struct table		*table;
	const struct write_options	*options;
	bool				has_function;
	int				widths[NR_COLUMNS];	/* 0 if it is not shown */
	enum column			last;			/* of those shown */
	char				id[16];
};

static int characters(const char *text)
{
	int nr = 0;

	for (; *text; text++)
		nr += (*text & 0xc0) != 0x80;
	return nr;
}

/* The heading if @row is NULL. It lasts until the next call. */
static const char *cell_text(struct layout *layout, const struct row *row, enum column column)
{
	int id;

	if (!row)
		return columns[column].heading;
	switch (column) {
	case PROCESS:
		return row->owner->process;
	case THREAD:
		return row->owner->thread;
	case CGROUP:
		return row->owner->cgroup;
	case CODE_FILE:
		return layout->has_function && !*row->function->place ? "-" : row->file;
	default:
		id = column == PID ? row->owner->pid : row->owner->tid;
		snprintf(layout->id, sizeof(layout->id), "%d", id);
		return id ? layout->id : "-";
	}
}

static void measure_columns(struct layout *layout, const struct rows *rows, size_t shown)
{
	for (enum column column = 0; column < NR_COLUMNS; column++) {
		int width = strlen(columns[column].heading);

		if (!(columns[column].keys & rows->groups.keys) ||
		    (columns[column].is_id && profile_is_diff(layout->profile)))
			continue;
		for (size_t i = 0; i < shown; i++)
			width = MAX(width, characters(cell_text(layout, rows->list[i], column)));
		layout->widths[column] = MIN(width, MAX_WIDTH);
		layout->last = column;
	}
}

void write_name(FILE *out, const char *name, const struct write_options *options)
{
	char *shorter = options->full_names ? NULL : short_name(name);

	fputs(shorter ?: name, out);
	free(shorter);
}

static void write_names(FILE *out, struct layout *layout, const struct row *row)
{
	for (enum column column = 0; column < NR_COLUMNS; column++) {
		const char *text;
		int padding;

		if (!layout->widths[column])
			continue;
		text = cell_text(layout, row, column);
		padding = MAX(0, layout->widths[column] - characters(text));
		if (columns[column].is_id)
			fprintf(out, "  %*s%s", padding, "", text);
		else if (column == layout->last && !layout->has_function)
			fprintf(out, "  %s", text);
		else
			fprintf(out, "  %s%*s", text, padding, "");
	}
	if (layout->has_function) {
		fputs("  ", out);
		write_name(out, row ? row->function->name : layout->table->function_heading,
			   layout->options);
	}
	fputc('\n', out);
}

static void write_change(FILE *out, const struct layout *layout, const u64 *usec)
{
	struct change change = profile_change(layout->profile, usec, layout->options->shares);
	double size = change.after - change.before;
	char mark = change.is_noise && size ? '~' : ' ';

	if (layout->options->shares)
		fprintf(out, "%+8.2f%%%c %7.2f%% %7.2f%%", size, mark, change.before, change.after);
	else
		fprintf(out, "%+9.1f%c %8.1f %8.1f", size, mark, change.before, change.after);
}

static void write_times(FILE *out, const struct layout *layout, const struct row *row)
{
	const struct profile *profile = layout->profile;
	double total = profile_percent(profile, AFTER, row->total[AFTER]);

	if (profile_is_diff(profile)) {
		if (layout->table->has_self) {
			write_change(out, layout, row->self);
			fputc(' ', out);
		}
		write_change(out, layout, row->total);
	} else if (profile->has_waits) {
		if (layout->table->has_self)
			fprintf(out, "%6.2f%% ", profile_percent(profile, AFTER, row->self[AFTER]));
		fprintf(out, "%6.2f%% %9.3f %9.3f", total, (row->total[AFTER] - row->waiting) / 1e6,
			row->waiting / 1e6);
	} else if (layout->table->has_self) {
		fprintf(out, "%6.2f%% %6.2f%% %9" PRIu64,
			profile_percent(profile, AFTER, row->self[AFTER]), total,
			profile_periods(profile, row->self[AFTER]));
	} else {
		fprintf(out, "%6.2f%% %9" PRIu64 " %9.3f", total,
			profile_periods(profile, row->total[AFTER]), row->total[AFTER] / 1e6);
	}
}

static void write_time_headings(FILE *out, const struct layout *layout)
{
	bool shares = layout->options->shares;

	if (profile_is_diff(layout->profile)) {
		if (layout->table->has_self)
			fprintf(out, "%9s  %8s %8s ", shares ? "Self" : "Self ms", "Before",
				"After");
		fprintf(out, "%9s  %8s %8s", shares ? "Total" : "Total ms", "Before", "After");
	} else if (layout->profile->has_waits) {
		if (layout->table->has_self)
			fprintf(out, "%7s ", "Self");
		fprintf(out, "%7s %9s %9s", "Total", "Running", "Waiting");
	} else if (layout->table->has_self) {
		fprintf(out, "%7s %7s %9s", "Self", "Total", "Samples");
	} else {
		fprintf(out, "%7s %9s %9s", "Total", "Samples", "Seconds");
	}
}

size_t write_rows(FILE *out, const struct rows *rows, const struct table *table,
		  const struct write_options *options)
{
	struct layout layout = {
		.profile = rows->groups.profile, .table = table, .options = options,
		.has_function = rows->groups.keys & GROUP_FUNCTION,
	};
	size_t shown = MIN(rows->nr, table->limit ?: rows->nr);

	measure_columns(&layout, rows, shown);
	write_time_headings(out, &layout);
	write_names(out, &layout, NULL);
	for (size_t i = 0; i < shown; i++) {
		write_times(out, &layout, rows->list[i]);
		write_names(out, &layout, rows->list[i]);
	}
	return rows->nr - shown;
}

size_t write_table(FILE *out, const struct profile *profile, const struct write_options *options)
{
	unsigned int keys = text_groups(&options->text);
	struct table table = { "Function", keys & GROUP_CODE, options->text.rows };
	struct rows rows;
	size_t more;

	rows_by_groups(&rows, profile, keys);
	rows_sort(&rows, &options->text.order, options->shares);
	more = write_rows(out, &rows, &table, options);
	rows_free(&rows);
	return more;
}

void write_more(FILE *out, size_t more, const char *option)
{
	if (more)
		fprintf(out, "(%zu more; %s shows all)\n", more, option);
}
