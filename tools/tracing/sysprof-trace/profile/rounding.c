// SPDX-License-Identifier: GPL-2.0
/* Rounding that carries its remainders over. */
#include "profile/rounding.h"

/* Its multiples, less their whole parts, fill the range from 0 to 1 evenly. */
#define GOLDEN_RATIO	1.618033988749895

static u64 first_remainder(const struct rounding *rounding)
{
	double point = 0.5 + (rounding->coarse ? rounding->remainders.used * GOLDEN_RATIO : 0);

	return (point - (u64)point) * rounding->unit;
}

u64 rounding_take(struct rounding *rounding, u64 key, u64 other_key, u64 usec)
{
	u64 *remainder = map_get(&rounding->remainders, key, other_key);

	if (!remainder) {
		remainder = arena_alloc(&rounding->arena, sizeof(*remainder));
		*remainder = first_remainder(rounding);
		map_set(&rounding->remainders, key, other_key, remainder);
	}
	usec += *remainder;
	*remainder = usec % rounding->unit;
	return usec / rounding->unit;
}

void rounding_free(struct rounding *rounding)
{
	map_free(&rounding->remainders);
	arena_free(&rounding->arena);
}
