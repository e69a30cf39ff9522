/* SPDX-License-Identifier: GPL-2.0 */
/* The parts of the MIPS rule finder. frame.c says how they fit together. */
#ifndef _MIPS_SYSPROF_FINDER_H
#define _MIPS_SYSPROF_FINDER_H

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
	FOUND_BARE_PAST_TABLE,	/* a return with no frame, by going on after an indirect jump */
	FOUND_PAST_TABLE,	/* the same with a frame, which the next function would not have */
	FOUND_TAIL_CALL,	/* a jump through t9 that may be one */
	FOUND_RETURN,		/* or the start of a function */
};

/* With @guessing, the block after a jump through a table is taken for one of its targets. */
enum found scan_forward(struct scan *scan, unsigned long pc, bool interrupted, bool guessing,
			struct caller *caller);

/* Finds the prologue that has run. @ahead is what scan_forward() found. */
bool scan_backward(struct scan *scan, unsigned long pc, bool interrupted, enum found ahead,
		   struct caller *caller);

/* idioms.c */
bool is_signal_return(struct scan *scan, unsigned long pc, bool interrupted,
		      struct sysprof_rule *rule);
bool is_thread_start(struct scan *scan, unsigned long pc);
bool is_after_clone(struct scan *scan, unsigned long pc);
bool is_program_start(struct scan *scan, unsigned long pc);
bool is_lazy_call(struct scan *scan, unsigned long pc);

static inline unsigned int frame_reg(unsigned int index)
{
	return index ? R_S1 : R_S8;
}

#endif /* _MIPS_SYSPROF_FINDER_H */
