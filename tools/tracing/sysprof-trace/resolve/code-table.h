/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Generated code, in which one address holds different functions at different times.
 * All zero is an empty table.
 */
#ifndef SYSPROF_TRACE_CODE_TABLE_H
#define SYSPROF_TRACE_CODE_TABLE_H

#include "util/table.h"

/* When something happened, as closely as that is known. */
struct time_range {
	u64	earliest;
	u64	latest;
};

#define ANY_TIME	((struct time_range){ 0, UINT64_MAX })

struct code_table {
	struct map		buckets;
	struct map		answers;	/* the latest, by address */
	struct strings		names;
	struct arena		arena;
	u64			orders;		/* a bit for each size of bucket in use */
	u64			nr;
	struct time_range	last;
};

/* Adds a function, in the order of their making. It replaces what was at its addresses. */
void code_table_add(struct code_table *table, u64 start, u64 size, const char *name,
		    struct time_range made);

/**
 * code_table_find - name the function that was at an address
 * @table: the table
 * @addr: the address
 * @time: when
 *
 * Code that ran before anything was listed at its address takes the first name listed there.
 *
 * Return: NULL if there is none, and "[ambiguous: a | b]" if the times leave more than one.
 * The name lasts as long as the table, and equal names are one pointer.
 */
const char *code_table_find(struct code_table *table, u64 addr, u64 time);

void code_table_free(struct code_table *table);

#endif /* SYSPROF_TRACE_CODE_TABLE_H */
