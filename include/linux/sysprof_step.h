/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The step that user and kernel walks are made of, and the one fast path beside it.
 *
 * Most frames of a sample were in an earlier sample too. So each CPU notes the
 * shape of the simple frames that it has stepped out of, by return address, and
 * replays those steps without looking for a mapping or a rule. A replay reads
 * the stack as it is now: it reuses only what follows from the code.
 *
 * Memory is read only through callbacks, so this also builds on a host, where
 * the fast path is fuzzed against the step.
 */
#ifndef _LINUX_SYSPROF_STEP_H
#define _LINUX_SYSPROF_STEP_H

#include <linux/hash.h>
#include <linux/kernel.h>
#include <linux/sysprof_rule.h>

/**
 * struct sysprof_answer - what a rule finder has said of an address
 * @rule: how to step out of its frame
 * @stop: why there is no @rule, or %SYSPROF_OK
 */
struct sysprof_answer {
	struct sysprof_rule	rule;
	u8			stop;
};

/**
 * sysprof_step - record a frame, and move to its caller
 * @frame: the frame; unchanged unless the step succeeds
 * @answer: the rule for @frame->pc
 * @pcs: the addresses so far
 * @nr: how many there are
 * @max: the room in @pcs
 * @load: reads the stack
 * @reg: reads the other registers of an interrupted frame
 *
 * Context: Any in which the callbacks may be called.
 * Return: %SYSPROF_OK, or why the walk ends.
 */
static __always_inline enum sysprof_stop
sysprof_step(struct sysprof_frame *frame, const struct sysprof_answer *answer, unsigned long *pcs,
	     unsigned int *nr, unsigned int max, sysprof_load_fn load, sysprof_reg_fn reg)
{
	if (answer->stop == SYSPROF_BAD_ADDRESS)
		return SYSPROF_BAD_ADDRESS;
	if (*nr == max)
		return SYSPROF_DEPTH;
	pcs[(*nr)++] = frame->pc;
	if (answer->stop)
		return answer->stop;
	return sysprof_apply_rule(frame, &answer->rule, load, reg);
}

#define SYSPROF_RECENT_BITS	(BITS_PER_LONG == 64 ? 11 : 10)

/* In the low bits of a size, which is a multiple of the word size. */
#define SYSPROF_RECENT_ON_FP	BIT(0)	/* the size counts from the first frame register */
#define SYSPROF_RECENT_ROOT	BIT(1)	/* there is no caller */
/* In place of a size: the frame is as sysprof_chain_rule() says. */
#define SYSPROF_RECENT_CHAIN	(SYSPROF_RECENT_ON_FP | SYSPROF_RECENT_ROOT)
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
	const int word = sizeof(long);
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
		if (step.size == (2 * word | SYSPROF_RECENT_ON_FP) && step.ra_off == -word &&
		    step.fp_off == -2 * word)
			step.size = SYSPROF_RECENT_CHAIN;
	} else {
		return;
	}

	/* Two frames of one stack may hash alike, and would then put each other out each time. */
	index = sysprof_recent_index(owner, frame->pc);
	if (table[index].owner == owner && table[index].pc != frame->pc)
		table[index ^ 1] = table[index];
	table[index] = step;
}

/* Reads an aligned word that lies between a frame's stack pointer and its @limit. */
typedef bool (*sysprof_read_word_fn)(unsigned long addr, unsigned long limit, unsigned long *val);

/* Reads the frame register that a replayed step has saved at @at, unless that lost it. */
static __always_inline bool sysprof_read_saved_fp(unsigned long at, unsigned long limit,
						  unsigned long *fp, sysprof_read_word_fn read)
{
	return !(at & SYSPROF_RECENT_FP_LOST) && read(at, limit, fp);
}

/**
 * struct sysprof_replay - a replay in progress
 * @table: this CPU's recent steps
 * @owner: see &struct sysprof_recent
 * @limit: the end of the stack
 * @end: the end of the room for addresses
 * @pc: the frame that is next
 * @sp: its stack pointer
 * @fp_at: where its frame register is saved; 0 if no step has touched that. The
 *	register is often saved and seldom needed, so it is read only then.
 * @marks: those of the steps so far
 * @next: where to record @pc
 * @next_sp: where to record @sp, or NULL
 */
struct sysprof_replay {
	const struct sysprof_recent *table;
	u32		owner;
	unsigned long	limit;
	unsigned long	*end;
	unsigned long	pc;
	unsigned long	sp;
	unsigned long	fp_at;
	unsigned long	marks;
	unsigned long	*next;
	unsigned long	*next_sp;
};

static __always_inline void sysprof_replay_record(struct sysprof_replay *at,
						  const struct sysprof_recent *step,
						  unsigned long caller, unsigned long cfa,
						  bool with_sps)
{
	at->marks |= step->mark;
	if (with_sps)
		*at->next_sp++ = at->sp;
	*at->next++ = at->pc;
	at->pc = caller;
	at->sp = cfa;
}

/* Finds the step that is remembered for the next frame, if there is room to record that. */
static __always_inline bool sysprof_replay_find(const struct sysprof_replay *at,
						const struct sysprof_recent **step)
{
	unsigned int index = sysprof_recent_index(at->owner, at->pc);

	if (unlikely(at->next >= at->end))
		return false;
	*step = &at->table[index];
	if (likely((*step)->pc == at->pc && (*step)->owner == at->owner))
		return true;
	*step = &at->table[index ^ 1];
	return (*step)->pc == at->pc && (*step)->owner == at->owner;
}

/*
 * Follows frame pointers from @fp, for as long as each frame is known to hang on one.
 * Returns false if the replay must end.
 */
static __always_inline bool sysprof_replay_chain(struct sysprof_replay *at,
						 const struct sysprof_recent *step,
						 unsigned long fp, bool with_sps,
						 sysprof_read_word_fn read)
{
	const unsigned long word = sizeof(long);
	unsigned long caller;

	do {
		if (unlikely(fp < at->sp || fp > at->limit - 2 * word || !IS_ALIGNED(fp, word) ||
			     !read(fp + word, at->limit, &caller)))
			return false;
		at->fp_at = fp;
		sysprof_replay_record(at, step, caller, fp + 2 * word, with_sps);
	} while (likely(sysprof_replay_find(at, &step) && step->size == SYSPROF_RECENT_CHAIN &&
			read(fp, at->limit, &fp)));
	return true;
}

/**
 * sysprof_replay - make the steps from @frame on that this CPU remembers
 * @table: this CPU's
 * @owner: see &struct sysprof_recent; not 0
 * @frame: a caller's frame, whose pointers have the kernel's size. If it moves,
 *	all frame registers but the first become unknown.
 * @pcs: the addresses so far
 * @sps: the stack pointer that goes with each; or NULL
 * @nr: how many there are
 * @max: the room in @pcs
 * @marks: set to the union of the steps' marks
 * @read: reads the stack
 *
 * At anything unusual, a fault included, this leaves @frame unrecorded, and
 * sysprof_step() decides what it means.
 *
 * Context: Interrupts off.
 * Return: %SYSPROF_ROOT, or %SYSPROF_OK if the walk goes on at @frame.
 */
static __always_inline enum sysprof_stop
sysprof_replay(const struct sysprof_recent *table, u32 owner, struct sysprof_frame *frame,
	       unsigned long *pcs, unsigned long *sps, unsigned int *nr, unsigned int max,
	       unsigned long *marks, sysprof_read_word_fn read)
{
	const unsigned long limit = frame->limit, word = sizeof(long);
	struct sysprof_replay at = {
		.table = table, .owner = owner, .limit = limit, .end = pcs + max,
		.pc = frame->pc, .sp = frame->sp,
		.next = pcs + *nr, .next_sp = sps ? sps + *nr : NULL,
	};
	const struct sysprof_recent *step;
	enum sysprof_stop stop = SYSPROF_OK;

	*marks = 0;
	if (at.sp < 2 * word || at.sp > limit || !IS_ALIGNED(at.sp, word))
		return SYSPROF_OK;

	while (sysprof_replay_find(&at, &step)) {
		unsigned long size = step->size, cfa = at.sp + size, caller, fp;

		if (unlikely(size & (SYSPROF_RECENT_ON_FP | SYSPROF_RECENT_ROOT))) {
			if (size == SYSPROF_RECENT_ROOT) {
				sysprof_replay_record(&at, step, 0, 0, sps);
				stop = SYSPROF_ROOT;
				break;
			}
			fp = frame->fp[0];
			if (at.fp_at ? !sysprof_read_saved_fp(at.fp_at, limit, &fp, read) :
				       !(frame->fp_known & BIT(0)))
				break;
			if (size == SYSPROF_RECENT_CHAIN) {
				if (!sysprof_replay_chain(&at, step, fp, sps, read))
					break;
				continue;
			}
			if (fp < at.sp || fp > limit || !IS_ALIGNED(fp, word))
				break;
			cfa = fp + size - SYSPROF_RECENT_ON_FP;
		}
		if (unlikely(cfa > limit || !read(cfa + step->ra_off, limit, &caller)))
			break;
		if (step->fp_off)
			at.fp_at = cfa + step->fp_off;
		sysprof_replay_record(&at, step, caller, cfa, sps);
	}

	*nr = at.next - pcs;
	*marks = at.marks;
	if (!stop && at.sp != frame->sp) {
		frame->pc = at.pc;
		frame->sp = at.sp;
		if (at.fp_at)
			frame->fp_known = sysprof_read_saved_fp(at.fp_at, limit, frame->fp, read);
		else
			frame->fp_known &= BIT(0);
	}
	return stop;
}

#endif /* _LINUX_SYSPROF_STEP_H */
