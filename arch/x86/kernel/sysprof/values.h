/* SPDX-License-Identifier: GPL-2.0 */
/* Runs x86 code on symbols in place of numbers, as far as it builds and drops frames. */
#ifndef _X86_SYSPROF_VALUES_H
#define _X86_SYSPROF_VALUES_H

#include "decode.h"

/* The ABI's alignment of the stack at a call. */
#define CALL_ALIGN	16
/* A base that no rule has: the stack pointer after the path has rounded it down. */
#define BASE_REALIGNED	(SYSPROF_LOAD - 1)

/**
 * struct value - a register's content, in terms of the registers and memory at the start
 * @off: added to @base
 * @add: added after the first load
 * @pushed: for a stack address, the highest offset from its base that has been
 *	written since the start or was never part of the frame
 * @calls: for a stack address, a bit for each offset modulo %CALL_ALIGN at
 *	which a call was made
 * @base: as in a rule
 * @loads: 0 for @base + @off; 1 for what is stored there, plus @add; 2 for what
 *	is stored there in turn
 */
struct value {
	s32	off;
	s32	add;
	s32	pushed;
	u16	calls;
	u8	base;
	u8	loads;
};

#define UNKNOWN		((struct value){ .base = SYSPROF_BASE_UNKNOWN })
#define MAX_STORES	10

/**
 * struct values - the state of a path through the code
 * @reg: the registers, and at %REG_NONE an unknown value
 * @stores: what the path has written to the stack
 * @nr_stores: the length of @stores
 * @word: the size of a pointer
 */
struct values {
	struct value	reg[REG_NONE + 1];
	struct store {
		struct value	content;
		s32		off;
		u8		base;
	}		stores[MAX_STORES];
	unsigned int	nr_stores;
	int		word;
};

static inline bool is_known(struct value val)
{
	return val.base != SYSPROF_BASE_UNKNOWN;
}

/* Is it what @base held at the start, plus a constant? */
static inline bool is_based_on(struct value val, u8 base)
{
	return val.base == base && !val.loads;
}

static inline bool is_initial(struct value val, u8 base)
{
	return is_based_on(val, base) && !val.off;
}

struct value sysprof_value_plus(struct value val, s64 delta);
struct value sysprof_values_load(const struct values *values, struct value place);

void sysprof_values_start(struct values *values, int word, bool interrupted);
void sysprof_values_call(struct values *values);
void sysprof_values_push(struct values *values, struct value val);
struct value sysprof_values_pop(struct values *values);
unsigned int sysprof_values_run(struct values *values, const struct op *op, struct value *result);

#endif /* _X86_SYSPROF_VALUES_H */
