/* SPDX-License-Identifier: GPL-2.0 */
/* What a search of MIPS code yields. frame.c says how the searches fit together. */
#ifndef _MIPS_SYSPROF_CALLER_H
#define _MIPS_SYSPROF_CALLER_H

#include "values.h"

/* What the caller had, in terms of what this frame has now. */
struct caller {
	struct value	sp;
	struct value	ra;
	struct value	fp[SYSPROF_NR_FP];
};

/* What a search has found, from the least sure up. */
enum found {
	FOUND_NOTHING,
	FOUND_CALL,		/* no caller, but ra must have been saved */
	FOUND_MID_PROLOGUE,	/* no caller, but ra is yet to be saved in a frame that exists */
	FOUND_BARE_PAST_TABLE,	/* a return with no frame, past an indirect jump */
	FOUND_PAST_TABLE,	/* the same with a frame, which the next function would not have */
	FOUND_TAIL_CALL,	/* a jump through t9 that may be one */
	FOUND_RETURN,		/* or the start of a function */
};

static inline unsigned int frame_reg(unsigned int index)
{
	return index ? R_S1 : R_S8;
}

/* The base that stands for a register in a rule. */
static inline u8 base_of_reg(unsigned int reg)
{
	switch (reg) {
	case R_SP:
		return SYSPROF_BASE_SP;
	case R_S8:
		return SYSPROF_BASE_FP0;
	case R_S1:
		return SYSPROF_BASE_FP1;
	case R_ZERO:
		return SYSPROF_BASE_UNKNOWN;
	default:
		return SYSPROF_BASE_REG + reg;
	}
}

#endif /* _MIPS_SYSPROF_CALLER_H */
