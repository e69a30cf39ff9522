/* SPDX-License-Identifier: GPL-2.0 */
/* Tables of time, as text. */
#ifndef SYSPROF_TRACE_WRITE_TABLE_H
#define SYSPROF_TRACE_WRITE_TABLE_H

#include "write/write.h"

/**
 * struct table - how to show rows
 * @function_heading: stands above the functions' names
 * @has_self: self time has columns beside those of the total time
 * @limit: the most rows; 0 for all
 */
struct table {
	const char	*function_heading;
	bool		has_self;
	u64		limit;
};

/* Each writes a heading and rows, and returns how many rows it left out. */
size_t write_rows(FILE *out, const struct rows *rows, const struct table *table,
		  const struct write_options *options);
/* The table that @options ask for. The profile's tree must have its totals. */
size_t write_table(FILE *out, const struct profile *profile, const struct write_options *options);

/* Says that @more rows were left out, if any were. */
void write_more(FILE *out, size_t more, const char *option);

/* Writes a function's name, shortened unless @options ask for it in full. */
void write_name(FILE *out, const char *name, const struct write_options *options);

#endif /* SYSPROF_TRACE_WRITE_TABLE_H */
