/* SPDX-License-Identifier: GPL-2.0 */
/* What a report shows as text, and the options for it that report and top share. */
#ifndef SYSPROF_TRACE_TEXT_OPTIONS_H
#define SYSPROF_TRACE_TEXT_OPTIONS_H

#include "profile/rows.h"

/**
 * struct text_options - what the text format shows
 * @processes: first the busiest processes, if the profile is of more than one program
 * @table: the table; for @function, its callers and callees
 * @tree: the call tree
 * @callees_first: the tree begins with the innermost functions
 * @fit_tree: a long tree leaves out more than @min_percent says
 * @function: only the functions of this name or pattern; or NULL
 * @groups: the GROUP_* keys that were asked for, or 0
 * @order: of the table
 * @rows: the most rows in the table; 0 for all
 * @min_percent: the tree leaves out calls below this share
 */
struct text_options {
	bool			processes;
	bool			table;
	bool			tree;
	bool			callees_first;
	bool			fit_tree;
	const char		*function;
	unsigned int		groups;
	struct row_order	order;
	u64			rows;
	double			min_percent;
};

/* These take the arguments of --group and --sort. */
int parse_group(const char *arg, struct text_options *options);
int parse_sort(const char *arg, struct text_options *options);

/* What the table has a row for. To sort by a key is to group by it too. */
static inline unsigned int text_groups(const struct text_options *options)
{
	return (options->groups | options->order.section) ?: GROUP_FUNCTION;
}

#endif /* SYSPROF_TRACE_TEXT_OPTIONS_H */
