// SPDX-License-Identifier: GPL-2.0
/*
 * Compilers order such a sum in many ways, so it is worked out, with the length of
 * a vector as an unknown. There are no jumps, and the work is linear in its size.
 */
#include <linux/kernel.h>

#include "dwarf.h"
#include "scalable.h"

#define MAX_TERMS	4

static struct sysprof_term constant(s64 value)
{
	return (struct sysprof_term){ .off = value, .reg = SYSPROF_TERM_NONE };
}

static bool is_constant(const struct sysprof_term *term)
{
	return term->reg == SYSPROF_TERM_NONE && !term->scale;
}

static bool is_small(const struct sysprof_term *term)
{
	return term->off == (s32)term->off && term->scale == (s32)term->scale;
}

/* Returns false if @op pushes nothing. */
static bool read_operand(struct sysprof_cursor *c, u8 op, unsigned int granules,
			 struct sysprof_term *term)
{
	u64 reg;

	switch (op) {
	case DW_OP_lit0 ... DW_OP_lit31:
		*term = constant(op - DW_OP_lit0);
		return true;
	case DW_OP_const1u:
	case DW_OP_const1s:
		*term = constant(op == DW_OP_const1u ? sysprof_get_u8(c) : (s8)sysprof_get_u8(c));
		return true;
	case DW_OP_const2u:
	case DW_OP_const2s:
		*term = constant(op == DW_OP_const2u ? sysprof_get_u16(c) :
						       (s16)sysprof_get_u16(c));
		return true;
	case DW_OP_constu:
	case DW_OP_plus_uconst:
		*term = constant(sysprof_get_uleb(c));
		return true;
	case DW_OP_consts:
		*term = constant(sysprof_get_sleb(c));
		return true;
	case DW_OP_breg0 ... DW_OP_breg31:
	case DW_OP_bregx:
		reg = op == DW_OP_bregx ? sysprof_get_uleb(c) : (u64)op - DW_OP_breg0;
		*term = constant(sysprof_get_sleb(c));
		if (reg == granules)
			term->scale = 1;
		else
			term->reg = min_t(u64, reg, U8_MAX);
		return true;
	}
	return false;
}

/* Puts the result into @a. Returns false if that is not of the form of a term. */
static bool combine(u8 op, struct sysprof_term *a, struct sysprof_term b)
{
	s64 factor = op == DW_OP_minus ? -1 : 1;

	if (op == DW_OP_mul) {
		if (is_constant(a))
			swap(*a, b);
		if (!is_constant(&b) || a->reg != SYSPROF_TERM_NONE)
			return false;
		a->off *= b.off;
		a->scale *= b.off;
		return true;
	}
	if (op != DW_OP_plus && op != DW_OP_plus_uconst && op != DW_OP_minus)
		return false;
	if (b.reg != SYSPROF_TERM_NONE) {
		if (a->reg != SYSPROF_TERM_NONE || factor < 0)
			return false;
		a->reg = b.reg;
	}
	a->off += factor * b.off;
	a->scale += factor * b.scale;
	return true;
}

/**
 * sysprof_read_scalable - read an expression that is a register, plus bytes, plus vectors
 * @c: at its start
 * @end: its end
 * @granules: the DWARF number of the register that has the length of a vector
 * @from_cfa: the CFA is on the stack at the start
 * @result: the sum
 *
 * Return: False if the expression is of another form.
 */
bool sysprof_read_scalable(struct sysprof_cursor *c, unsigned long end, unsigned int granules,
			   bool from_cfa, struct sysprof_term *result)
{
	struct sysprof_term stack[MAX_TERMS] = { { .reg = SYSPROF_TERM_CFA } };
	unsigned int nr = from_cfa;

	while (c->pos < end && !c->stop) {
		u8 op = sysprof_get_u8(c);

		if (nr == MAX_TERMS)
			return false;
		if (read_operand(c, op, granules, &stack[nr])) {
			if (!is_small(&stack[nr++]))
				return false;
			if (op != DW_OP_plus_uconst)
				continue;
		}
		if (nr < 2 || !combine(op, &stack[nr - 2], stack[nr - 1]) ||
		    !is_small(&stack[--nr - 1]))
			return false;
	}
	if (!nr || c->pos != end || c->stop)
		return false;
	*result = stack[nr - 1];
	return result->reg != SYSPROF_TERM_NONE;
}
