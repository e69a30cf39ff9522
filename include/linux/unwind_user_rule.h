/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Rules for stepping from a user frame to its caller.
 *
 * A walk is the same on every architecture: find the rule for an address,
 * apply it, repeat. Only the finding differs. Nothing here touches memory
 * except through a callback, so this header and the rule finders also build
 * on a host, where they are measured and fuzzed.
 */
#ifndef _LINUX_UNWIND_USER_RULE_H
#define _LINUX_UNWIND_USER_RULE_H

#include <linux/bits.h>
#include <linux/compiler.h>
#include <linux/types.h>

/**
 * enum unwind_stop - why a walk ended; the values appear in traces
 * @UNWIND_OK: it has not ended; in a trace, there is no such stack
 * @UNWIND_ROOT: the outermost frame was reached
 * @UNWIND_DEPTH: the depth limit cut frames off
 * @UNWIND_UNREADABLE: memory was unmapped, misaligned or out of bounds
 * @UNWIND_NO_RULE: nothing says how to leave the last frame
 * @UNWIND_NO_PROGRESS: the next frame does not lie above the last
 * @UNWIND_BUDGET: finding a rule took too much work
 * @UNWIND_BAD_ADDRESS: what should be a return address is not one
 * @UNWIND_UNFINISHED: the walk can only go on in a context that may sleep
 * @UNWIND_PROTECTED: a guest's state may not be read
 * @UNWIND_NR_STOPS: the number of reasons
 */
enum unwind_stop {
	UNWIND_OK,
	UNWIND_ROOT,
	UNWIND_DEPTH,
	UNWIND_UNREADABLE,
	UNWIND_NO_RULE,
	UNWIND_NO_PROGRESS,
	UNWIND_BUDGET,
	UNWIND_BAD_ADDRESS,
	UNWIND_UNFINISHED,
	UNWIND_PROTECTED,
	UNWIND_NR_STOPS
};

/*
 * A walk follows the stack pointer and the two callee-saved registers that
 * compilers hang frames on: bp and bx on x86, s8 and s1 on MIPS.
 */
#define UNWIND_NR_FP		2

/* A rule gives each value as a base plus an offset, or as what is stored there. */
enum {
	UNWIND_BASE_FP0,
	UNWIND_BASE_FP1,
	UNWIND_BASE_SP,
	UNWIND_BASE_CFA,	/* the caller's stack pointer */
	UNWIND_BASE_UNKNOWN,
	UNWIND_BASE_REG,	/* plus a DWARF number; interrupted frames only */
	UNWIND_LOAD = 0x80,
};

/* A signal frame: the caller was interrupted, perhaps on another stack. */
#define UNWIND_RULE_SIGNAL	BIT(0)
/* The frame-pointer convention, by which a null frame pointer is the root. */
#define UNWIND_RULE_CHAIN	BIT(1)
/* Just after clone(): the child, whose result is zero, has no caller. */
#define UNWIND_RULE_CLONE	BIT(2)

/* Where a system call's result is: ax on x86, and v0 on MIPS, which has no use for $0. */
#define UNWIND_REG_RESULT	0

/**
 * struct unwind_user_rule - how to step out of a frame
 * @cfa_off: offset for the caller's stack pointer
 * @ra_off: offset for the return address
 * @fp_off: offsets for the caller's frame registers
 * @cfa: base of @cfa_off, with %UNWIND_LOAD if the value is stored there
 * @ra: likewise for @ra_off
 * @fp: likewise for @fp_off; an untouched register is its own base
 * @flags: UNWIND_RULE_*
 * @cfa_add: added to the caller's stack pointer after a load
 * @context_off: in a signal frame, where the interrupted registers are saved,
 *	counted from the stack pointer
 */
struct unwind_user_rule {
	s32	cfa_off;
	s32	ra_off;
	s32	fp_off[UNWIND_NR_FP];
	u8	cfa;
	u8	ra;
	u8	fp[UNWIND_NR_FP];
	u8	flags;
	u8	cfa_add;
	u16	context_off;
};

/**
 * struct unwind_user_state - the frame that a walk has reached
 * @pc: its address; on MIPS, bit 0 is the ISA mode
 * @sp: its stack pointer
 * @fp: its frame registers
 * @context: after a signal frame, the user address of its saved registers;
 *	0 in the innermost frame, whose registers are in @regs
 * @limit: the end of user memory
 * @regs: the registers at kernel entry, for the architecture's own use
 * @fp_known: a bit for each of @fp that holds a value
 * @word: the size of a pointer, 4 or 8
 * @abi: the architecture's own number for the program's ABI
 * @interrupted: @pc is where execution stopped, not a return address
 * @regs_partial: kernel entry did not save all of @regs
 */
struct unwind_user_state {
	unsigned long	pc;
	unsigned long	sp;
	unsigned long	fp[UNWIND_NR_FP];
	unsigned long	context;
	unsigned long	limit;
	const void	*regs;
	u8		fp_known;
	u8		word;
	u8		abi;
	bool		interrupted;
	bool		regs_partial;
};

/**
 * struct unwind_user_code - the code that a rule finder is asked about
 * @read: copies @len bytes of the program's memory; 0, or a negative errno
 * @read_file: likewise from the mapped file, for unwind_user_open(); or NULL
 * @start: the start of the executable mapping
 * @end: its end
 * @image: where the ELF header of the mapped file is, or 0
 * @budget: the work left for this sample, in units of about one decoded
 *	instruction; the finder takes off what it spends
 * @word: as in &struct unwind_user_state
 * @abi: as in &struct unwind_user_state
 * @may_sleep: @read can fault pages in, and long work is in order
 */
struct unwind_user_code {
	int		(*read)(struct unwind_user_code *code, unsigned long addr,
				void *buf, size_t len);
	int		(*read_file)(struct unwind_user_code *code, u64 offset,
				     void *buf, size_t len);
	unsigned long	start;
	unsigned long	end;
	unsigned long	image;
	int		budget;
	u8		word;
	u8		abi;
	bool		may_sleep;
};

/**
 * struct unwind_user_span - the addresses for which a finder gives one answer
 * @first: the lowest
 * @last: the highest
 */
struct unwind_user_span {
	unsigned long	first;
	unsigned long	last;
};

/* Reads one pointer, of the program's size, from its stack. */
typedef bool (*unwind_load_fn)(const struct unwind_user_state *state,
			       unsigned long addr, unsigned long *val);
/* Reads a register of an interrupted frame, by its DWARF number. */
typedef bool (*unwind_reg_fn)(const struct unwind_user_state *state,
			      unsigned int reg, unsigned long *val);

static __always_inline enum unwind_stop
unwind_user_value(const struct unwind_user_state *state, unsigned long cfa,
		  unsigned int how, s32 off, unsigned long *val,
		  unwind_load_fn load, unwind_reg_fn reg)
{
	unsigned int base = how & ~UNWIND_LOAD;
	unsigned long addr;

	if (base == UNWIND_BASE_CFA) {
		addr = cfa;
	} else if (base == UNWIND_BASE_SP) {
		addr = state->sp;
	} else if (base < UNWIND_NR_FP) {
		if (!(state->fp_known & BIT(base)))
			return UNWIND_NO_RULE;
		addr = state->fp[base];
	} else if (base == UNWIND_BASE_UNKNOWN || !state->interrupted ||
		   !reg(state, base - UNWIND_BASE_REG, &addr)) {
		return UNWIND_NO_RULE;
	}

	addr += off;
	if (!(how & UNWIND_LOAD)) {
		*val = addr;
		return UNWIND_OK;
	}
	if (addr & (state->word - 1) || addr >= state->limit || !load(state, addr, val))
		return UNWIND_UNREADABLE;
	return UNWIND_OK;
}

/**
 * unwind_user_apply - step to the caller
 * @state: the frame; changed only if the step succeeds
 * @rule: the rule for @state->pc
 * @load: reads the stack
 * @reg: reads other registers than those in @state
 *
 * Context: Any in which the callbacks may be called.
 * Return: %UNWIND_OK, or why there is no caller.
 */
static __always_inline enum unwind_stop
unwind_user_apply(struct unwind_user_state *state, const struct unwind_user_rule *rule,
		  unwind_load_fn load, unwind_reg_fn reg)
{
	bool signal = rule->flags & UNWIND_RULE_SIGNAL;
	unsigned long cfa, ra, fp[UNWIND_NR_FP] = {};
	unsigned int i, known = 0;
	enum unwind_stop stop;

	/* In the innermost frame a null is as likely to be a scratch value. */
	if (rule->flags & UNWIND_RULE_CHAIN && state->fp_known & BIT(0) && !state->fp[0])
		return state->interrupted ? UNWIND_NO_RULE : UNWIND_ROOT;
	if (unlikely(rule->flags & UNWIND_RULE_CLONE) && reg(state, UNWIND_REG_RESULT, &ra) && !ra)
		return UNWIND_ROOT;

	stop = unwind_user_value(state, 0, rule->cfa, rule->cfa_off, &cfa, load, reg);
	if (stop)
		return stop;
	cfa += rule->cfa_add;
	if (cfa > state->limit)
		return UNWIND_UNREADABLE;
	/* Only a function that has made no call can do without a frame. */
	if (!signal && (cfa < state->sp || (cfa == state->sp && !state->interrupted)))
		return UNWIND_NO_PROGRESS;

	stop = unwind_user_value(state, cfa, rule->ra, rule->ra_off, &ra, load, reg);
	if (stop)
		return stop;

	for (i = 0; i < UNWIND_NR_FP; i++) {
		stop = unwind_user_value(state, cfa, rule->fp[i], rule->fp_off[i], &fp[i],
					 load, reg);
		if (stop == UNWIND_UNREADABLE)
			return stop;
		/* A lost frame register matters only if a later rule needs it. */
		if (!stop)
			known |= BIT(i);
	}

	if (signal)
		state->context = state->sp + rule->context_off;
	state->interrupted = signal;
	state->pc = ra;
	state->sp = cfa;
	for (i = 0; i < UNWIND_NR_FP; i++)
		state->fp[i] = fp[i];
	state->fp_known = known;
	return UNWIND_OK;
}

#endif /* _LINUX_UNWIND_USER_RULE_H */
