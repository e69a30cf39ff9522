// SPDX-License-Identifier: GPL-2.0
/*
 * What instructions do to symbolic values.
 *
 * Only moves, additions and stack operations are understood, and other instructions
 * are taken to change nothing. That is enough: a value matters only if it ends up
 * in sp, bp or bx at a return, and code does no other arithmetic on such values.
 */
#include <linux/kernel.h>

#include "values.h"

/* Room that is kept for bp, bx and the stack pointer, however much else is stored. */
#define RESERVED_STORES	3

/* What a call preserves. */
#define PRESERVED_32	(BIT(REG_BX) | GENMASK(REG_DI, REG_SP))
#define PRESERVED_64	(BIT(REG_BX) | BIT(REG_SP) | BIT(REG_BP) | GENMASK(REG_R15, REG_R12))

struct value sysprof_value_plus(struct value val, s64 delta)
{
	s32 *sum = val.loads ? &val.add : &val.off;

	if (!delta)
		return val;
	delta += *sum;
	/* The margin spares the callers their own checks for overflow. */
	if (!is_known(val) || val.loads > 1 || delta > S32_MAX / 4 || delta < S32_MIN / 4)
		return UNKNOWN;
	*sum = delta;
	return val;
}

/* The index of the store to @place, or the number of stores. */
static unsigned int find_store(const struct values *values, struct value place)
{
	unsigned int i;

	for (i = 0; i < values->nr_stores; i++) {
		if (is_based_on(place, values->stores[i].base) &&
		    values->stores[i].off == place.off)
			break;
	}
	return i;
}

struct value sysprof_values_load(const struct values *values, struct value place)
{
	unsigned int i = find_store(values, place);

	if (i < values->nr_stores)
		return values->stores[i].content;
	if (!is_known(place) || place.base == BASE_REALIGNED || place.loads > 1 ||
	    (!place.loads && place.off <= place.pushed))
		return UNKNOWN;
	place.loads++;
	place.calls = 0;
	return place;
}

static bool is_on_stack(struct value place)
{
	return is_based_on(place, SYSPROF_BASE_SP) || is_based_on(place, SYSPROF_BASE_FP0) ||
	       is_based_on(place, BASE_REALIGNED);
}

static void store(struct values *values, struct value place, struct value val)
{
	bool vital = place.base == BASE_REALIGNED || (val.base <= SYSPROF_BASE_SP && !val.loads);
	unsigned int i = find_store(values, place);

	if (i == values->nr_stores) {
		if (!is_on_stack(place) || !is_known(val) ||
		    i >= MAX_STORES - (vital ? 0 : RESERVED_STORES))
			return;
		values->nr_stores++;
	}
	values->stores[i] = (struct store){ val, place.off, place.base };
}

void sysprof_values_push(struct values *values, struct value val)
{
	struct value *sp = &values->reg[REG_SP];

	*sp = sysprof_value_plus(*sp, -values->word);
	if (sp->loads)
		*sp = UNKNOWN;
	sp->pushed = max(sp->pushed, sp->off);
	store(values, *sp, val);
}

struct value sysprof_values_pop(struct values *values)
{
	struct value *sp = &values->reg[REG_SP];
	struct value val = sysprof_values_load(values, *sp);

	*sp = sysprof_value_plus(*sp, values->word);
	return val;
}

void sysprof_values_call(struct values *values)
{
	unsigned long preserved = values->word == 4 ? PRESERVED_32 : PRESERVED_64;
	struct value *sp = &values->reg[REG_SP];
	unsigned int reg;

	if (!sp->loads)
		sp->calls |= BIT(sp->off & (CALL_ALIGN - 1));
	for (reg = 0; reg < REG_NONE; reg++) {
		if (!(preserved & BIT(reg)))
			values->reg[reg] = UNKNOWN;
	}
}

/* Only in an @interrupted frame can a rule name other registers than sp, bp and bx. */
void sysprof_values_start(struct values *values, int word, bool interrupted)
{
	/* Where DWARF's numbers for x86-64 differ from the instruction set's. */
	static const u8 dwarf_64[] = { 0, 2, 1, 3, 7, 6, 4, 5 };
	unsigned int reg, number;

	for (reg = 0; reg <= REG_NONE; reg++) {
		number = word == 8 && reg < ARRAY_SIZE(dwarf_64) ? dwarf_64[reg] : reg;
		values->reg[reg] = (struct value){ .pushed = S32_MIN };
		values->reg[reg].base = interrupted && reg != REG_NONE ? SYSPROF_BASE_REG + number :
									 SYSPROF_BASE_UNKNOWN;
	}
	values->reg[REG_BP].base = SYSPROF_BASE_FP0;
	values->reg[REG_BX].base = SYSPROF_BASE_FP1;
	values->reg[REG_SP] = (struct value){ .base = SYSPROF_BASE_SP, .pushed = -1 };
	values->nr_stores = 0;
	values->word = word;
}

/* The result of arithmetic on a register and a constant. */
static struct value compute(struct values *values, const struct op *op)
{
	struct value val = values->reg[op->rm];
	unsigned int i;

	if (op->select == ALU_ADD || op->select == ALU_SUB)
		return sysprof_value_plus(val, op->select == ALU_ADD ? op->imm : -(s64)op->imm);
	if (op->select != ALU_AND || op->rm != REG_SP)
		return UNKNOWN;

	/* There is one such base, so what was known of an earlier one is lost. */
	for (i = 0; i < REG_NONE; i++) {
		if (values->reg[i].base == BASE_REALIGNED)
			values->reg[i] = UNKNOWN;
	}
	for (i = 0; i < values->nr_stores; i++) {
		if (values->stores[i].base == BASE_REALIGNED ||
		    values->stores[i].content.base == BASE_REALIGNED)
			values->stores[i].content = UNKNOWN;
	}
	return (struct value){ .base = BASE_REALIGNED };
}

/**
 * sysprof_values_run - run an instruction that neither jumps, pushes nor pops
 * @values: the state
 * @op: the instruction
 * @result: the value for the register that it sets
 *
 * Return: That register, which is left to the caller to set; or %REG_NONE.
 */
unsigned int sysprof_values_run(struct values *values, const struct op *op, struct value *result)
{
	struct value place = sysprof_value_plus(values->reg[op->base], op->disp), val = UNKNOWN;
	unsigned int dest = op->reg;

	switch (op->code) {
	case OP_ALU_IMM:
	case OP_ALU_IMM8:
		dest = op->select == ALU_CMP ? REG_NONE : op->rm;
		val = compute(values, op);
		break;
	case OP_STORE:
		dest = op->rm;
		val = op->full ? values->reg[op->reg] : UNKNOWN;
		store(values, place, val);
		break;
	case OP_LOAD:
		val = op->rm != REG_NONE ? values->reg[op->rm] : sysprof_values_load(values, place);
		break;
	case OP_LEA:
		val = place;
		break;
	case OP_CMP:
	case OP_CMP_LOAD:
		/* A loop that probes the stack lowers sp an unknown number of times. */
		dest = op->rm != REG_NONE && (op->rm == REG_SP || op->reg == REG_SP) &&
		       values->reg[REG_SP].off < 0 ? REG_SP : REG_NONE;
		break;
	case OP_XCHG:
		values->reg[op->rm] = UNKNOWN;
		break;
	case OP_STORE_IMM:
	case OP_MOVD_STORE:
		dest = op->rm;
		break;
	case OP_MOV_IMM ... OP_MOV_IMM + 7:
	case OP_MOVSXD:
	case OP_MOVZX8:
	case OP_MOVZX16:
	case OP_CMOV ... OP_CMOV + 15:
		break;
	default:
		/* Of arithmetic's eight rows, column 1 writes r/m and column 3 reg. */
		if (op->code >= OP_CMP || (op->code & 5) != 1)
			dest = REG_NONE;
		else if (!(op->code & 2))
			dest = op->rm;
	}
	*result = op->full ? val : UNKNOWN;
	return dest;
}
