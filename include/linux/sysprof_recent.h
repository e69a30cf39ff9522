/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The shapes of the simple frames that a CPU has stepped out of, by return address.
 * This header also builds on a host.
 */
#ifndef _LINUX_SYSPROF_RECENT_H
#define _LINUX_SYSPROF_RECENT_H

#include <linux/hash.h>
#include <linux/kernel.h>
#include <linux/sysprof_step.h>

#define SYSPROF_RECENT_BITS	(BITS_PER_LONG == 64 ? 11 : 10)

/* In the low bits of a size, which is a multiple of the word size. */
#define SYSPROF_RECENT_ON_FP	BIT(0)	/* the size counts from the first frame register */
#define SYSPROF_RECENT_ROOT	BIT(1)	/* there is no caller */
/* In place of an offset, which is a multiple of the word size too. */
#define SYSPROF_RECENT_FP_LOST	1

/* arm64 saves registers at the bottom of a frame. The others' lie near its top. */
#if BITS_PER_LONG == 64
#define SYSPROF_SLOT_OFFSET	s16
#else
#define SYSPROF_SLOT_OFFSET	s8
#endif

/**
 * struct sysprof_recent - a step that this CPU has made from a return address
 * @pc: the address
 * @mark: the walker's own; a replay returns the union of those that it used
 * @owner: whose address it is; 0 if unused. A walker takes a new number when
 *	its addresses change their meaning.
 * @size: from the stack pointer up to the caller's, with SYSPROF_RECENT_*
 * @ra_off: from there to the return address
 * @fp_off: from there to the caller's first frame register; 0 if that is
 *	untouched, or %SYSPROF_RECENT_FP_LOST
 */
struct sysprof_recent {
	unsigned long		pc;
	unsigned long		mark;
	u32			owner;
	u16			size;
	SYSPROF_SLOT_OFFSET	ra_off;
	SYSPROF_SLOT_OFFSET	fp_off;
};

static __always_inline unsigned int sysprof_recent_index(u32 owner, unsigned long pc)
{
	/* The owner sets apart forked processes, whose addresses are the same. */
	return hash_32(pc + owner, SYSPROF_RECENT_BITS);
}

/* Returns false if @table has no step from @pc. */
static __always_inline bool sysprof_recent_find(const struct sysprof_recent *table, u32 owner,
						unsigned long pc,
						const struct sysprof_recent **step)
{
	unsigned int index = sysprof_recent_index(owner, pc);

	*step = &table[index];
	if (likely((*step)->pc == pc && (*step)->owner == owner))
		return true;
	*step = &table[index ^ 1];
	return (*step)->pc == pc && (*step)->owner == owner;
}

/* Is the value loaded from an aligned slot inside the frame, and within reach? */
static __always_inline bool sysprof_is_frame_slot(const struct sysprof_rule *rule, u8 how, s32 off)
{
	return how == (SYSPROF_BASE_CFA | SYSPROF_LOAD) && off < 0 &&
	       off == (SYSPROF_SLOT_OFFSET)off && -off <= rule->cfa_off &&
	       IS_ALIGNED(off, sizeof(long));
}

static __always_inline bool sysprof_can_replay(const struct sysprof_rule *rule)
{
	bool keeps_fp = rule->fp[0] == SYSPROF_BASE_FP0 && !rule->fp_off[0];
	bool loses_fp = rule->fp[0] == SYSPROF_BASE_UNKNOWN;

	/* A chain ends at a null frame pointer, which a replay leaves to the step. */
	if (rule->flags && (rule->flags != SYSPROF_RULE_CHAIN || rule->cfa != SYSPROF_BASE_FP0))
		return false;
	return (rule->cfa == SYSPROF_BASE_SP || rule->cfa == SYSPROF_BASE_FP0) && !rule->cfa_add &&
	       rule->cfa_off == (u16)rule->cfa_off && IS_ALIGNED(rule->cfa_off, sizeof(long)) &&
	       sysprof_is_frame_slot(rule, rule->ra, rule->ra_off) &&
	       (keeps_fp || loses_fp || sysprof_is_frame_slot(rule, rule->fp[0], rule->fp_off[0]));
}

/**
 * sysprof_remember - note a step for later replays, if it is simple enough
 * @table: this CPU's
 * @owner: see &struct sysprof_recent
 * @frame: a frame whose pointers have the kernel's size
 * @answer: its rule, which holds for as long as @owner does
 * @mark: see &struct sysprof_recent
 *
 * Context: Interrupts off.
 */
static __always_inline void sysprof_remember(struct sysprof_recent *table, u32 owner,
					     const struct sysprof_frame *frame,
					     const struct sysprof_answer *answer,
					     unsigned long mark)
{
	const struct sysprof_rule *rule = &answer->rule;
	struct sysprof_recent step = { .pc = frame->pc, .mark = mark, .owner = owner };
	unsigned int index;

	if (frame->interrupted)
		return;
	if (answer->stop == SYSPROF_ROOT) {
		step.size = SYSPROF_RECENT_ROOT;
	} else if (!answer->stop && sysprof_can_replay(rule)) {
		step.size = rule->cfa_off;
		if (rule->cfa == SYSPROF_BASE_FP0)
			step.size |= SYSPROF_RECENT_ON_FP;
		step.ra_off = rule->ra_off;
		step.fp_off = rule->fp[0] == SYSPROF_BASE_UNKNOWN ? SYSPROF_RECENT_FP_LOST :
								    rule->fp_off[0];
	} else {
		return;
	}

	/* Two frames of one stack may hash alike, and would then put each other out each time. */
	index = sysprof_recent_index(owner, frame->pc);
	if (table[index].owner == owner && table[index].pc != frame->pc)
		table[index ^ 1] = table[index];
	table[index] = step;
}

#endif /* _LINUX_SYSPROF_RECENT_H */
