/* SPDX-License-Identifier: GPL-2.0 */
/* Turns times into whole units, for formats that can only repeat a sample. */
#ifndef SYSPROF_TRACE_PROFILE_ROUNDING_H
#define SYSPROF_TRACE_PROFILE_ROUNDING_H

#include "util/table.h"

/**
 * struct rounding - carries what makes no whole unit over to the next time of its kind
 * @unit: in microseconds
 * @coarse: many kinds have less than a unit. They then begin at different
 *	points of it, so that their sum is kept and not rounded away.
 */
struct rounding {
	u64		unit;
	bool		coarse;

	/* private: */
	struct map	remainders;
	struct arena	arena;
};

/* The units that @usec makes, with what was left of earlier times with the same two keys. */
u64 rounding_take(struct rounding *rounding, u64 key, u64 other_key, u64 usec);
void rounding_free(struct rounding *rounding);

#endif /* SYSPROF_TRACE_PROFILE_ROUNDING_H */
