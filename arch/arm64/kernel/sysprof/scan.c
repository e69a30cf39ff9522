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
	bool pushes = insn->src == SYSPROF_A64_SP && insn->writeback < 0;

	return (pushes || (saves_link(insn) && insn->dst == SYSPROF_A64_FP)) &&
	       s->at.values.regs[VAL_LR].how == SYSPROF_BASE_UNKNOWN;
}

static bool is_plain(const struct a64_insn *insn)
{
	return insn->op < A64_CALL && insn->src != SYSPROF_A64_SP && insn->dst != SYSPROF_A64_SP;
}

noinline enum a64_exit sysprof_a64_scan_to_exit(struct a64_text *text, unsigned long pc,
						bool interrupted, struct sysprof_rule *rule)
{
	bool endless = interrupted;
	struct a64_insn insn;
	struct search s;

	begin(&s, text, pc, interrupted);
	while (fetch(&s, &insn)) {
		bool returns = insn.op == A64_RETURN;
		unsigned int link = returns ? insn.src : SYSPROF_A64_LR;

		if (leaves_function(&s, &insn) &&
		    sysprof_a64_rule_at_exit(&s.at.values, link, returns && interrupted, rule))
			return EXIT_FOUND;
		endless &= is_plain(&insn);
		if (!(is_in_next_prologue(&s, &insn) ? backtrack(&s) : advance(&s, &insn)))
			return endless && !s.bottom ? EXIT_ENDLESS : EXIT_UNKNOWN;
	}
	return EXIT_UNKNOWN;
}

/* Where the code begins that runs straight to @pc. Before a prologue, that may branch. */
static unsigned long find_block(struct a64_text *text, unsigned long pc)
{
	struct a64_insn insn;

	for (unsigned int left = MAX_PROLOGUE; left; left--, pc -= A64_SIZE)
		if (!sysprof_a64_read(text, pc - A64_SIZE, &insn) || a64_ends_block(&insn))
			break;
	return pc;
}

static noinline bool scan_from(struct a64_text *text, unsigned long start, unsigned long pc,
			       bool interrupted, struct sysprof_rule *rule)
{
	struct a64_insn insn;
	struct search s;

	begin(&s, text, start, true);
	while (s.at.pc != pc) {
		if (!fetch(&s, &insn))
			return false;
		/* A caller has saved its link register, and makes all its calls from one frame. */
		if (!interrupted && (insn.op == A64_CALL || insn.op == A64_JUMP_REG) &&
		    sysprof_a64_rule_since_entry(&s.at.values, false, rule))
			return true;
		if (!(is_in_next_prologue(&s, &insn) ? backtrack(&s) : advance(&s, &insn)))
			return false;
	}
	return sysprof_a64_rule_since_entry(&s.at.values, interrupted, rule);
}

/* Begins at the last prologue before @pc that saves the link register. */
bool sysprof_a64_scan_from_entry(struct a64_text *text, unsigned long pc, bool interrupted,
				 struct sysprof_rule *rule)
{
	unsigned int left = MAX_LOOK_BACK;
	unsigned long save = pc;
	struct a64_insn insn;

	do {
		save -= A64_SIZE;
		if (!left-- || !sysprof_a64_read(text, save, &insn))
			return false;
	} while (!saves_link(&insn));
	return scan_from(text, find_block(text, save), pc, interrupted, rule);
}

/* For a leaf, which begins where the last function has ended. */
bool sysprof_a64_scan_from_block(struct a64_text *text, unsigned long pc,
				 struct sysprof_rule *rule)
{
	return scan_from(text, find_block(text, pc), pc, true, rule);
}

/* Does a short stretch of code lead from @from to @pc, with no jump and no frame of its own? */
bool sysprof_a64_runs_into(struct a64_text *text, unsigned long from, unsigned long pc)
{
	struct a64_insn insn;

	if (pc - from > MAX_PROLOGUE * A64_SIZE)
		return false;
	for (; from < pc; from += A64_SIZE)
		if (!sysprof_a64_read(text, from, &insn) || saves_link(&insn) ||
		    (a64_ends_block(&insn) && insn.op != A64_CALL))
			return false;
	return true;
}
