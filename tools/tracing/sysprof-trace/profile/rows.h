/* SPDX-License-Identifier: GPL-2.0 */
/* The rows of a table: a profile's time, summed by groups and put in order. */
#ifndef SYSPROF_TRACE_ROWS_H
#define SYSPROF_TRACE_ROWS_H

#include "profile/groups.h"

/**
 * struct row - one group of samples
 * @owner: who ran
 * @function: the function, or one of those in @file; NULL if code is not grouped by
 * @file: as groups_file() names it, or ""
 * @self: the time of the samples that end in it, and of the waits that are charged to it
 * @total: that of those that pass through it; recursion counts once
 * @waiting: the part of @total, after any change, that is waiting
 */
struct row {
	const struct owner	*owner;
	const struct function	*function;
	const char		*file;
	u64			self[NR_SIDES];
	u64			total[NR_SIDES];
	u64			waiting;

	/* private: */
	u32			active;		/* its calls on the path being summed */
	const struct row	*section;
	double			ranks[4];
};

struct rows {
	struct row	**list;
	size_t		nr;
	struct groups	groups;

	/* private: */
	size_t		room;
	struct map	by_key;
	struct arena	arena;
};

enum direction {
	EITHER_WAY,
	GREW,
	SHRANK,
};

/**
 * struct row_order - the largest comes first; in a diff, real changes come before noise
 * @by_total: by total time, not by self time
 * @direction: which changes count as large
 * @section: a GROUP_* key whose rows stay together, or 0
 */
struct row_order {
	bool		by_total;
	enum direction	direction;
	unsigned int	section;
};

/* Each of these fills @rows anew. The profile's tree must have its totals. */
void rows_by_groups(struct rows *rows, const struct profile *profile, unsigned int keys);
/* The functions that @chosen, which is by ID, has. Their source lines count as one. */
void rows_of_chosen(struct rows *rows, const struct profile *profile, const bool *chosen);
/* The direct callers or callees of @function, with the time of those calls. */
void rows_of_callers(struct rows *rows, const struct profile *profile,
		     const struct function *function);
void rows_of_callees(struct rows *rows, const struct profile *profile,
		     const struct function *function);

void rows_sort(struct rows *rows, const struct row_order *order, bool shares);
void rows_free(struct rows *rows);

#endif /* SYSPROF_TRACE_ROWS_H */
