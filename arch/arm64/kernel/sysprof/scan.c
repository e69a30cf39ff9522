// SPDX-License-Identifier: GPL-2.0
/*
 * Follows the paths through a function, depth first.
 *
 * From an address to a return, a path shows what is left to undo. A function that
 * never returns has no such path, so the other way is from its prologue to the address.
 *
 * A call that never returns is followed by other code. A path through it loses the
 * link register, and is believed only if the epilogue restores that from the frame.
 */
#include <linux/kernel.h>
#include <linux/string.h>

#include "scan.h"
#include "values.h"

/* In instructions. */
#define MAX_STEPS	4096
#define MAX_LOOK_BACK	2048
#define MAX_PROLOGUE	32

#define MAX_PENDING	8
#define SEEN_BITS	10

struct path {
	unsigned long		pc;
	struct a64_values	values;
};

/**
 * struct search - the paths so far
 * @text: the code
 * @at: the one that is being followed
 * @pending: the other sides of its branches. The latest push out the oldest.
 * @top: counts the entries of that
 * @bottom: the first that is still there
 * @steps: the instructions so far
 * @seen: the low bits of the targets that have been taken; a collision only loses a path
 */
struct search {
	struct a64_text	*text;
	struct path	at;
	struct path	pending[MAX_PENDING];
	unsigned int	top;
	unsigned int	bottom;
	unsigned int	steps;
	u32		seen[BIT(SEEN_BITS) / 32];
};

static void begin(struct search *s, struct a64_text *text, unsigned long pc, bool link_is_live)
{
	s->text = text;
	s->at.pc = pc;
	sysprof_a64_begin(&s->at.values, link_is_live);
	s->top = 0;
	s->bottom = 0;
	s->steps = 0;
	memset(s->seen, 0, sizeof(s->seen));
}

static bool is_new_target(struct search *s, unsigned long pc)
{
	unsigned int bit = pc / A64_SIZE % BIT(SEEN_BITS);
	bool is_new = !(s->seen[bit / 32] & BIT(bit % 32));

	s->seen[bit / 32] |= BIT(bit % 32);
	return is_new;
}

/* Gives up the current path for another. Returns false if there is none. */
static bool backtrack(struct search *s)
{
	while (s->top != s->bottom) {
		s->at = s->pending[--s->top % MAX_PENDING];
		if (is_new_target(s, s->at.pc))
			return true;
	}
	return false;
}

static bool fetch(struct search *s, struct a64_insn *insn)
{
	while (s->steps++ < MAX_STEPS && !s->text->exhausted && !s->text->window.failed) {
		if (sysprof_a64_read(s->text, s->at.pc, insn))
			return true;
		if (!backtrack(s))
			break;
	}
	return false;
}

/* Moves past an instruction, or on to another path. Returns false if there is none. */
static bool advance(struct search *s, const struct a64_insn *insn)
{
	struct path *other;

	switch (insn->op) {
	case A64_JUMP:
		s->at.pc += insn->imm;
		return is_new_target(s, s->at.pc) || backtrack(s);
	case A64_BRANCH:
		other = &s->pending[s->top++ % MAX_PENDING];
		if (s->top - s->bottom > MAX_PENDING)
			s->bottom++;
		*other = s->at;
		other->pc += insn->imm;
		break;
	case A64_JUMP_REG:
	case A64_RETURN:
	case A64_TRAP:
		return backtrack(s);
	default:
		sysprof_a64_execute(&s->at.values, insn);
	}
	s->at.pc += A64_SIZE;
	return true;
}

static bool leaves_function(const struct search *s, const struct a64_insn *insn)
{
	/* No switch comes after an epilogue. */
	if (insn->op == A64_JUMP_REG && s->at.values.regs[VAL_LR].how & SYSPROF_LOAD)
		return true;
	return insn->op == A64_RETURN || a64_is_tail_call(insn);
}

static bool saves_link(const struct a64_insn *insn)
{
	return insn->op == A64_STORE && insn->src == SYSPROF_A64_SP &&
	       a64_names(insn, SYSPROF_A64_LR);
}

/* Has the path run through a call that does not return, into the next function? */
static bool is_in_next_prologue(const struct search *s, const struct a64_insn *insn)
{
	return saves_link(insn) && (insn->writeback || insn->dst == SYSPROF_A64_FP) &&
	       s->at.values.regs[VAL_LR].how == SYSPROF_BASE_UNKNOWN;
}

noinline bool sysprof_a64_scan_to_exit(struct a64_text *text, unsigned long pc, bool interrupted,
				       struct sysprof_rule *rule)
{
	struct a64_insn insn;
	struct search s;

	begin(&s, text, pc, interrupted);
	while (fetch(&s, &insn)) {
		unsigned int link = insn.op == A64_RETURN ? insn.src : SYSPROF_A64_LR;

		if (leaves_function(&s, &insn) && sysprof_a64_rule_at_exit(&s.at.values, link, rule))
			return true;
		if (!(is_in_next_prologue(&s, &insn) ? backtrack(&s) : advance(&s, &insn)))
			break;
	}
	return false;
}

static bool ends_block(const struct a64_insn *insn)
{
	return insn->op >= A64_JUMP && insn->op != A64_BRANCH && insn->op != A64_SYSCALL;
}

/* Finds where the straight code begins that last saves the link register before @pc. */
static bool find_prologue(struct a64_text *text, unsigned long pc, unsigned long *start)
{
	unsigned int left = MAX_LOOK_BACK;
	struct a64_insn insn;

	do {
		pc -= A64_SIZE;
		if (!left-- || !sysprof_a64_read(text, pc, &insn))
			return false;
	} while (!saves_link(&insn));

	for (left = MAX_PROLOGUE; left; left--, pc -= A64_SIZE)
		if (!sysprof_a64_read(text, pc - A64_SIZE, &insn) || ends_block(&insn))
			break;
	*start = pc;
	return true;
}

noinline bool sysprof_a64_scan_from_entry(struct a64_text *text, unsigned long pc,
					  bool interrupted, struct sysprof_rule *rule)
{
	struct a64_insn insn;
	unsigned long start;
	struct search s;

	if (!find_prologue(text, pc, &start))
		return false;
	begin(&s, text, start, true);
	while (s.at.pc != pc) {
		if (!fetch(&s, &insn))
			return false;
		/* The cases of a switch cannot be followed, but a call in one is in this frame. */
		if (!interrupted && insn.op == A64_JUMP_REG && !leaves_function(&s, &insn) &&
		    s.at.pc > start && s.at.pc < pc &&
		    sysprof_a64_rule_since_entry(&s.at.values, false, rule))
			return true;
		if (!(is_in_next_prologue(&s, &insn) ? backtrack(&s) : advance(&s, &insn)))
			return false;
	}
	return sysprof_a64_rule_since_entry(&s.at.values, interrupted, rule);
}

/* Does a short stretch of code lead from @from to @pc, with no jump and no frame of its own? */
bool sysprof_a64_runs_into(struct a64_text *text, unsigned long from, unsigned long pc)
{
	struct a64_insn insn;

	if (pc - from > MAX_PROLOGUE * A64_SIZE)
		return false;
	for (; from < pc; from += A64_SIZE)
		if (!sysprof_a64_read(text, from, &insn) || saves_link(&insn) ||
		    (ends_block(&insn) && insn.op != A64_CALL))
			return false;
	return true;
}
