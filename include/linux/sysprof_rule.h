/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Rules for stepping from a user frame to its caller.
 *
 * A walk is the same on every architecture: find the rule for an address,
 * apply it, repeat. Only the finding differs. Nothing here touches memory
 * except through a callback, so this header and the rule finders also build
 * on a host, where they are measured and fuzzed.
 */
#ifndef _LINUX_SYSPROF_RULE_H
#define _LINUX_SYSPROF_RULE_H

#include <linux/bits.h>
#include <linux/compiler.h>
#include <linux/types.h>

/**
 * enum sysprof_stop - why a walk ended; the values appear in traces
 * @SYSPROF_OK: it has not ended; in a trace, there is no such stack
 * @SYSPROF_ROOT: the outermost frame was reached
 * @SYSPROF_DEPTH: the depth limit cut frames off
 * @SYSPROF_UNREADABLE: memory was unmapped, misaligned or out of bounds
 * @SYSPROF_NO_RULE: nothing says how to leave the last frame
 * @SYSPROF_NO_PROGRESS: the next frame does not lie above the last
 * @SYSPROF_BUDGET: finding a rule took too much work
 * @SYSPROF_BAD_ADDRESS: what should be a return address is not one
 * @SYSPROF_UNFINISHED: the walk can only go on in a context that may sleep
 * @SYSPROF_PROTECTED: a guest's state may not be read
 * @SYSPROF_NR_STOPS: the number of reasons
 */
enum sysprof_stop {
	SYSPROF_OK,
	SYSPROF_ROOT,
	SYSPROF_DEPTH,
	SYSPROF_UNREADABLE,
	SYSPROF_NO_RULE,
	SYSPROF_NO_PROGRESS,
	SYSPROF_BUDGET,
	SYSPROF_BAD_ADDRESS,
	SYSPROF_UNFINISHED,
	SYSPROF_PROTECTED,
	SYSPROF_NR_STOPS
};

/*
 * A walk follows the stack pointer and the two callee-saved registers that
 * compilers hang frames on: bp and bx on x86, s8 and s1 on MIPS, x29 and x28 on arm64.
 */
#define SYSPROF_NR_FP		2

/* A rule gives each value as a base plus an offset, or as what is stored there. */
enum {
	SYSPROF_BASE_FP0,
	SYSPROF_BASE_FP1,
	SYSPROF_BASE_SP,
	SYSPROF_BASE_CFA,	/* the caller's stack pointer */
	SYSPROF_BASE_UNKNOWN,
	SYSPROF_BASE_REG,	/* plus a DWARF number; see SYSPROF_RULE_LIVE_REGS */
	SYSPROF_LOAD = 0x80,
};

/* A signal frame: the caller was interrupted, perhaps on another stack. */
#define SYSPROF_RULE_SIGNAL	BIT(0)
/* The frame-pointer convention, by which a null frame pointer is the root. */
#define SYSPROF_RULE_CHAIN	BIT(1)
/* Just after clone(): the child, whose result is zero, has no caller. */
#define SYSPROF_RULE_CLONE	BIT(2)
/* The caller may be on another stack, and so anywhere. */
#define SYSPROF_RULE_SWITCH	BIT(3)
/* The calls since the last interrupted frame have not changed the registers that the rule names. */
#define SYSPROF_RULE_LIVE_REGS	BIT(4)
/* The way to the caller is in the structures of Go's runtime; see sysprof_go_step(). */
#define SYSPROF_RULE_GO		BIT(5)
/* The frame holds vectors, whose length is the thread's to choose. */
#define SYSPROF_RULE_SCALED	BIT(6)
/* The function never returns. If its caller's address and frame pointer are null, it has none. */
#define SYSPROF_RULE_FIRST	BIT(7)

/* Where a system call's result is: ax, x0, and v0 on MIPS, which has no use for $0. */
#define SYSPROF_REG_RESULT	0

/**
 * struct sysprof_rule - how to step out of a frame
 * @cfa_off: offset for the caller's stack pointer
 * @ra_off: offset for the return address
 * @fp_off: offsets for the caller's frame registers
 * @cfa: base of @cfa_off, with %SYSPROF_LOAD if the value is stored there
 * @ra: likewise for @ra_off
 * @fp: likewise for @fp_off; an untouched register is its own base
 * @flags: SYSPROF_RULE_*
 * @cfa_add: added to the caller's stack pointer after a load
 * @context_off: in a signal frame, where the interrupted registers are saved,
 *	counted from the stack pointer
 * @cfa_scale: with %SYSPROF_RULE_SCALED, added to it for each granule of a vector
 * @go_way: with %SYSPROF_RULE_GO, an &enum sysprof_go_way
 * @go_curg: for some of those, where a thread's structure has its goroutine
 * @go_slots: for another, two offsets from the stack pointer
 * @go_link_words: for a third, how far the caller's stack pointer was lowered
 */
struct sysprof_rule {
	s32	cfa_off;
	s32	ra_off;
	s32	fp_off[SYSPROF_NR_FP];
	u8	cfa;
	u8	ra;
	u8	fp[SYSPROF_NR_FP];
	u8	flags;
	union {
		u8	cfa_add;
		u8	go_way;
	};
	union {
		u16	context_off;
		u16	cfa_scale;
		u16	go_curg;
		u8	go_slots[2];
		u8	go_link_words;
	};
};

/**
 * struct sysprof_frame - the frame that a walk has reached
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
 * @granules: the length of a vector, where rules can have %SYSPROF_RULE_SCALED
 * @interrupted: @pc is where execution stopped, not a return address
 * @regs_partial: kernel entry did not save all of @regs
 */
struct sysprof_frame {
	unsigned long	pc;
	unsigned long	sp;
	unsigned long	fp[SYSPROF_NR_FP];
	unsigned long	context;
	unsigned long	limit;
	const void	*regs;
	u8		fp_known;
	u8		word;
	u8		abi;
	u8		granules;
	bool		interrupted;
	bool		regs_partial;
};

/**
 * struct sysprof_code - the code that a rule finder is asked about
 * @read: copies @len bytes of the program's memory; 0, or a negative errno
 * @read_file: likewise from the mapped file, for sysprof_open_tables(); or NULL
 * @alloc: gives sysprof_open_tables() memory that lasts as long as the tables,
 *	once at most; or NULL. It may fail, and fails sooner for what is only @spare.
 * @known: gives a rule that was found earlier for this code, at which a search
 *	can end; or NULL. Its arguments are those of sysprof_find_rule().
 * @start: the start of the executable mapping
 * @end: its end
 * @image: where the ELF header of the mapped file is, or 0
 * @budget: the work left for this sample, in units of about one decoded
 *	instruction; the finder takes off what it spends
 * @word: as in &struct sysprof_frame
 * @abi: as in &struct sysprof_frame
 * @may_sleep: @read can fault pages in, and long work is in order
 */
struct sysprof_code {
	int		(*read)(struct sysprof_code *code, unsigned long addr,
				void *buf, size_t len);
	int		(*read_file)(struct sysprof_code *code, u64 offset,
				     void *buf, size_t len);
	void		*(*alloc)(struct sysprof_code *code, size_t size, bool spare);
	bool		(*known)(struct sysprof_code *code, unsigned long pc,
				 bool interrupted, struct sysprof_rule *rule);
	unsigned long	start;
	unsigned long	end;
	unsigned long	image;
	int		budget;
	u8		word;
	u8		abi;
	bool		may_sleep;
};

/* Takes @cost off the sample's budget; false if that was not there. */
static inline bool sysprof_spend(struct sysprof_code *code, int cost)
{
	if (code->budget < cost)
		return false;
	code->budget -= cost;
	return true;
}

/* The rule for a frame register that points at its caller's, below the return address. */
static __always_inline struct sysprof_rule sysprof_chain_rule(int word)
{
	return (struct sysprof_rule) {
		.cfa		= SYSPROF_BASE_FP0,
		.cfa_off	= 2 * word,
		.ra		= SYSPROF_LOAD | SYSPROF_BASE_CFA,
		.ra_off		= -word,
		.fp		= { SYSPROF_LOAD | SYSPROF_BASE_CFA, SYSPROF_BASE_UNKNOWN },
		.fp_off		= { -2 * word, 0 },
	};
}

/**
 * struct sysprof_span - the addresses for which a finder gives one answer
 * @first: the lowest
 * @last: the highest
 */
struct sysprof_span {
	unsigned long	first;
	unsigned long	last;
};

/* Reads one pointer, of the program's size, from its stack. */
typedef bool (*sysprof_load_fn)(const struct sysprof_frame *state,
				unsigned long addr, unsigned long *val);
/* Reads a register of an interrupted frame, by its DWARF number. */
typedef bool (*sysprof_reg_fn)(const struct sysprof_frame *state,
			       unsigned int reg, unsigned long *val);

enum sysprof_stop sysprof_go_step(struct sysprof_frame *frame, const struct sysprof_rule *rule,
				  sysprof_load_fn load, sysprof_reg_fn reg);

/* The one way in which a step reads memory. */
static __always_inline bool sysprof_load_word(const struct sysprof_frame *state, unsigned long addr,
					      unsigned long *val, sysprof_load_fn load)
{
	return !(addr & (state->word - 1)) && addr < state->limit && load(state, addr, val);
}

static __always_inline enum sysprof_stop
sysprof_rule_value(const struct sysprof_frame *state, const struct sysprof_rule *rule,
		   unsigned long cfa, unsigned int how, s32 off, unsigned long *val,
		   sysprof_load_fn load, sysprof_reg_fn reg)
{
	unsigned int base = how & ~SYSPROF_LOAD;
	unsigned long addr;

	if (base == SYSPROF_BASE_CFA) {
		addr = cfa;
	} else if (base == SYSPROF_BASE_SP) {
		addr = state->sp;
	} else if (base < SYSPROF_NR_FP) {
		if (!(state->fp_known & BIT(base)))
			return SYSPROF_NO_RULE;
		addr = state->fp[base];
	} else if (base == SYSPROF_BASE_UNKNOWN ||
		   (!state->interrupted && !(rule->flags & SYSPROF_RULE_LIVE_REGS)) ||
		   !reg(state, base - SYSPROF_BASE_REG, &addr)) {
		return SYSPROF_NO_RULE;
	}

	addr += off;
	if (!(how & SYSPROF_LOAD)) {
		*val = addr;
		return SYSPROF_OK;
	}
	return sysprof_load_word(state, addr, val, load) ? SYSPROF_OK : SYSPROF_UNREADABLE;
}

/**
 * sysprof_apply_rule - step to the caller
 * @state: the frame; changed only if the step succeeds
 * @rule: the rule for @state->pc
 * @load: reads the stack
 * @reg: reads other registers than those in @state
 *
 * Context: Any in which the callbacks may be called.
 * Return: %SYSPROF_OK, or why there is no caller.
 */
static __always_inline enum sysprof_stop
sysprof_apply_rule(struct sysprof_frame *state, const struct sysprof_rule *rule,
		   sysprof_load_fn load, sysprof_reg_fn reg)
{
	bool signal = rule->flags & SYSPROF_RULE_SIGNAL;
	unsigned long cfa, ra, fp[SYSPROF_NR_FP] = {};
	unsigned int i, known = 0;
	enum sysprof_stop stop;

	if (unlikely(rule->flags & SYSPROF_RULE_GO))
		return sysprof_go_step(state, rule, load, reg);
	/* In the innermost frame a null is as likely to be a scratch value. */
	if (rule->flags & SYSPROF_RULE_CHAIN && state->fp_known & BIT(0) && !state->fp[0])
		return state->interrupted ? SYSPROF_NO_RULE : SYSPROF_ROOT;
	if (unlikely(rule->flags & SYSPROF_RULE_CLONE) &&
	    reg(state, SYSPROF_REG_RESULT, &ra) && !ra)
		return SYSPROF_ROOT;

	stop = sysprof_rule_value(state, rule, 0, rule->cfa, rule->cfa_off, &cfa, load, reg);
	if (stop)
		return stop;
	cfa += rule->cfa_add;
	if (unlikely(rule->flags & SYSPROF_RULE_SCALED))
		cfa += rule->cfa_scale * state->granules;
	if (cfa > state->limit)
		return SYSPROF_UNREADABLE;
	/* Only a function that has made no call can do without a frame. */
	if (!(rule->flags & (SYSPROF_RULE_SIGNAL | SYSPROF_RULE_SWITCH)) &&
	    (cfa < state->sp || (cfa == state->sp && !state->interrupted)))
		return SYSPROF_NO_PROGRESS;

	stop = sysprof_rule_value(state, rule, cfa, rule->ra, rule->ra_off, &ra, load, reg);
	if (stop)
		return stop;

#pragma GCC unroll 2
	for (i = 0; i < SYSPROF_NR_FP; i++) {
		stop = sysprof_rule_value(state, rule, cfa, rule->fp[i], rule->fp_off[i],
					  &fp[i], load, reg);
		if (stop == SYSPROF_UNREADABLE)
			return stop;
		/* A lost frame register matters only if a later rule needs it. */
		if (!stop)
			known |= BIT(i);
	}

	if (unlikely(rule->flags & SYSPROF_RULE_FIRST) && !ra && known & BIT(0) && !fp[0])
		return SYSPROF_ROOT;
	if (signal)
		state->context = state->sp + rule->context_off;
	state->interrupted = signal;
	state->pc = ra;
	state->sp = cfa;
	for (i = 0; i < SYSPROF_NR_FP; i++)
		state->fp[i] = fp[i];
	state->fp_known = known;
	return SYSPROF_OK;
}

#endif /* _LINUX_SYSPROF_RULE_H */
