// SPDX-License-Identifier: GPL-2.0
/*
 * Runs instructions on symbolic values, and makes a rule of the outcome: either of
 * what remains to be done before a return, or of what has been done since an entry.
 */
#include <linux/kernel.h>

#include "values.h"

/* A base that no rule has. */
#define BASE_CONST	(SYSPROF_LOAD - 1)
#define STACK_ALIGN	16
#define MAX_OFFSET	(1 << 30)

static const struct a64_value unknown = { .how = SYSPROF_BASE_UNKNOWN };

static const struct a64_value initial[] = {
	[VAL_G]		= { .how = SYSPROF_BASE_FP1 },
	[VAL_FP]	= { .how = SYSPROF_BASE_FP0 },
	[VAL_LR]	= { .how = SYSPROF_BASE_REG + SYSPROF_A64_LR },
	[VAL_SP]	= { .how = SYSPROF_BASE_SP },
};

static bool same(struct a64_value a, struct a64_value b)
{
	return a.how == b.how && a.off == b.off;
}

static bool is_in_frame(struct a64_value val)
{
	return val.how == SYSPROF_BASE_SP || val.how == SYSPROF_BASE_FP0;
}

static struct a64_value add(struct a64_value val, s64 off)
{
	if (!off)
		return val;
	off += val.off;
	if ((!is_in_frame(val) && val.how != BASE_CONST) || off < -MAX_OFFSET || off > MAX_OFFSET)
		return unknown;
	return (struct a64_value){ .how = val.how, .off = off };
}

static struct a64_value get(const struct a64_values *values, unsigned int reg)
{
	if (reg >= SYSPROF_A64_G && reg <= SYSPROF_A64_SP)
		return values->regs[reg - SYSPROF_A64_G];
	return reg == values->temp ? values->regs[VAL_TEMP] : unknown;
}

static void set(struct a64_values *values, unsigned int reg, struct a64_value val)
{
	if (reg == A64_NONE)
		return;
	if (reg >= SYSPROF_A64_G) {
		values->regs[reg - SYSPROF_A64_G] = val;
	} else if (reg == values->temp || is_in_frame(val) || val.how == BASE_CONST ||
		   same(val, initial[VAL_LR])) {
		values->temp = reg;
		values->regs[VAL_TEMP] = val;
	}
}

static void load(struct a64_values *values, struct a64_value addr, unsigned int reg)
{
	struct a64_value val = { addr.off, addr.how | SYSPROF_LOAD };

	for (unsigned int i = 0; i < NR_RESTORED && is_in_frame(addr); i++) {
		if (!same(addr, values->saved[i]))
			continue;
		val = values->stored[i];
		if (reg == SYSPROF_A64_G + i)
			values->saved[i] = unknown;
	}
	set(values, reg, is_in_frame(addr) ? val : unknown);
}

static void store(struct a64_values *values, struct a64_value addr, unsigned int reg)
{
	for (unsigned int i = 0; i < NR_RESTORED && is_in_frame(addr); i++) {
		/* Later copies, such as of a return address for a log, are not what is restored. */
		if (reg == SYSPROF_A64_G + i && !is_in_frame(values->saved[i]))
			values->saved[i] = addr;
		if (same(addr, values->saved[i]))
			values->stored[i] = get(values, reg);
	}
}

/* Starts a path. After a call, the link register says nothing of the function's own caller. */
void sysprof_a64_begin(struct a64_values *values, bool link_is_live)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(initial); i++)
		values->regs[i] = initial[i];
	for (unsigned int i = 0; i < NR_RESTORED; i++)
		values->saved[i] = unknown;
	if (!link_is_live)
		values->regs[VAL_LR] = unknown;
	values->regs[VAL_TEMP] = unknown;
	values->temp = 0;
}

void sysprof_a64_execute(struct a64_values *values, const struct a64_insn *insn)
{
	struct a64_value src = get(values, insn->src), at = add(src, insn->imm), other;

	switch (insn->op) {
	case A64_CONST:
		set(values, insn->dst, (struct a64_value){ .how = BASE_CONST, .off = insn->imm });
		break;
	case A64_ADD:
		set(values, insn->dst, at);
		break;
	case A64_ADD_REG:
		other = get(values, insn->dst2);
		set(values, insn->dst,
		    other.how == BASE_CONST ? add(src, (s64)insn->imm * other.off) : unknown);
		break;
	case A64_LOAD:
		load(values, at, insn->dst);
		load(values, add(at, sizeof(u64)), insn->dst2);
		break;
	case A64_STORE:
		store(values, at, insn->dst);
		store(values, add(at, sizeof(u64)), insn->dst2);
		break;
	case A64_CALL:
		values->regs[VAL_LR] = unknown;
		values->regs[VAL_TEMP] = unknown;
		break;
	default:
		set(values, insn->dst, unknown);
		set(values, insn->dst2, unknown);
	}
	if (insn->writeback)
		set(values, insn->src, add(src, insn->writeback));
}

/* Counts a slot from the CFA if it can, since only such rules are replayed. */
static void put_value(struct a64_value val, struct a64_value cfa, u8 *how, s32 *off)
{
	if (val.how == (SYSPROF_LOAD | cfa.how))
		val = (struct a64_value){ val.off - cfa.off, SYSPROF_LOAD | SYSPROF_BASE_CFA };
	*how = val.how;
	*off = val.off;
}

static bool make_rule(struct a64_value cfa, const struct a64_value *restored, bool may_borrow,
		      struct sysprof_rule *rule)
{
	struct a64_value ra = restored[VAL_LR];

	if (!is_in_frame(cfa) || cfa.off < 0 ||
	    (cfa.how == SYSPROF_BASE_SP && cfa.off % STACK_ALIGN))
		return false;
	if (!(ra.how & SYSPROF_LOAD) && !same(ra, initial[VAL_LR]))
		return false;
	if (ra.how == (SYSPROF_LOAD | cfa.how) &&
	    (ra.off < 0 || (ra.off >= cfa.off && (cfa.off || !may_borrow))))
		return false;

	*rule = (struct sysprof_rule){ .cfa = cfa.how, .cfa_off = cfa.off };
	put_value(ra, cfa, &rule->ra, &rule->ra_off);
	for (unsigned int i = 0; i < SYSPROF_NR_FP; i++) {
		unsigned int reg = VAL_FP - i;
		struct a64_value val = restored[reg];

		if (!(val.how & SYSPROF_LOAD) && !same(val, initial[reg]))
			val = unknown;
		put_value(val, cfa, &rule->fp[i], &rule->fp_off[i]);
	}
	return true;
}

/*
 * The rule for the start of a path that now returns to the address in the register @link.
 * With @may_borrow, a function with no frame may keep that in its caller's, as assembly does.
 */
bool sysprof_a64_rule_at_exit(const struct a64_values *values, unsigned int link, bool may_borrow,
			      struct sysprof_rule *rule)
{
	const struct a64_value restored[] = {
		[VAL_G]		= values->regs[VAL_G],
		[VAL_FP]	= values->regs[VAL_FP],
		[VAL_LR]	= get(values, link),
	};

	return make_rule(values->regs[VAL_SP], restored, may_borrow, rule);
}

/* The rule for the end of a path that started at its function's entry. */
bool sysprof_a64_rule_since_entry(const struct a64_values *values, bool interrupted,
				  struct sysprof_rule *rule)
{
	/* Another path may have moved the stack pointer further, but not a frame record. */
	bool has_record = is_in_frame(values->regs[VAL_FP]) &&
			  same(values->regs[VAL_FP], values->saved[VAL_FP]);
	struct a64_value from = values->regs[has_record ? VAL_FP : VAL_SP];
	struct a64_value cfa = { -from.off, has_record ? SYSPROF_BASE_FP0 : SYSPROF_BASE_SP };
	struct a64_value restored[NR_RESTORED];

	if (from.how != SYSPROF_BASE_SP)
		return false;
	for (unsigned int i = 0; i < NR_RESTORED; i++) {
		struct a64_value slot = values->saved[i];

		if (slot.how == SYSPROF_BASE_SP && slot.off >= from.off && slot.off < 0 &&
		    same(values->stored[i], initial[i]))
			restored[i] = (struct a64_value){ slot.off - from.off,
							  SYSPROF_LOAD | cfa.how };
		else if (same(values->regs[i], initial[i]) && (i != VAL_LR || interrupted))
			restored[i] = initial[i];
		else
			restored[i] = unknown;
	}
	return make_rule(cfa, restored, false, rule);
}
