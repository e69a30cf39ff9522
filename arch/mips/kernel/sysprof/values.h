/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs code on symbols in place of numbers. Each register holds a constant, or
 * what some register held at the start plus an offset, or what was stored at
 * such an address at the start, or something unknown.
 */
#ifndef _MIPS_SYSPROF_VALUES_H
#define _MIPS_SYSPROF_VALUES_H

#include "decode.h"

enum value_kind {
	VALUE_UNKNOWN,
	VALUE_SUM,	/* the unknown sum of two registers, as a jump table's target is */
	VALUE_REG,	/* a constant, if the register is the zero register */
	VALUE_SAVED,
};

/* One word, since a search keeps several hundred on an interrupt's stack. */
struct value {
	u32	bits;
};

#define VALUE_OFF_BITS	25
#define UNKNOWN		((struct value){ VALUE_UNKNOWN })

static inline struct value make_value(enum value_kind kind, unsigned int reg, s64 off)
{
	if (off < -(1 << (VALUE_OFF_BITS - 1)) || off >= 1 << (VALUE_OFF_BITS - 1))
		return UNKNOWN;
	return (struct value){ (u32)off << 7 | reg << 2 | kind };
}

static inline enum value_kind kind_of(struct value value)
{
	return field(value.bits, 1, 0);
}

static inline unsigned int reg_of(struct value value)
{
	return field(value.bits, 6, 2);
}

static inline s32 off_of(struct value value)
{
	return signed_field(value.bits, 31, 7);
}

static inline bool same_value(struct value a, struct value b)
{
	return a.bits == b.bits;
}

static inline bool is_known(struct value value)
{
	return kind_of(value) >= VALUE_REG;
}

/* What @reg held at the start. */
static inline struct value initial(unsigned int reg)
{
	return make_value(VALUE_REG, reg, 0);
}

static inline bool is_based_on(struct value value, unsigned int reg)
{
	return kind_of(value) == VALUE_REG && reg_of(value) == reg;
}

static inline struct value value_plus(struct value base, s32 imm)
{
	if (!imm)
		return base;
	if (kind_of(base) != VALUE_REG)
		return UNKNOWN;
	return make_value(VALUE_REG, reg_of(base), (s64)off_of(base) + imm);
}

#define MAX_STORES	6

/**
 * struct values - the state of a path through the code
 * @regs: the registers
 * @known: has a bit for each register that is not %UNKNOWN, and may have more
 * @changed: has a bit for each register that was set since the caller cleared this
 * @stores: what the path has saved on the stack; unused ones come last, with no address
 */
struct values {
	struct value	regs[NR_REGS];
	u32		known;
	u32		changed;
	struct store {
		struct value	addr;
		struct value	value;
	}		stores[MAX_STORES];
};

static __always_inline void values_set(struct values *values, unsigned int reg, struct value value)
{
	values->regs[reg] = value;
	values->known = (values->known & ~BIT(reg)) | (u32)!same_value(value, UNKNOWN) << reg;
	values->changed |= BIT(reg);
}

void sysprof_values_start(struct values *values);
/* All but the flow of control. */
void sysprof_values_run(struct values *values, struct scan *scan, unsigned long pc,
			const struct insn *insn);
/* What the path has saved at @addr, or @otherwise. */
struct value sysprof_values_stored(const struct values *values, struct value addr,
				   struct value otherwise);
/* What a load from @addr would give. */
struct value sysprof_values_load(const struct values *values, struct value addr);
/* Forget what a called function, or the kernel, need not preserve. */
void sysprof_values_call(struct values *values);
void sysprof_values_syscall(struct values *values);
/*
 * Keeps in @into the registers on which both agree, unless they differ in what they saved.
 * Only those in @values->changed are compared.
 */
bool sysprof_values_merge(struct values *into, const struct values *values);

/* The operation by which @insn saves @reg on the stack, or NULL. */
static inline const struct op *stores_reg(const struct insn *insn, unsigned int reg)
{
	const struct op *op;

	for (op = insn->ops; op < insn->ops + insn->nr_ops; op++)
		if (op->kind == OP_STORE && op->dst == reg && op->src == R_SP)
			return op;
	return NULL;
}

/* The registers that @insn sets. */
u32 sysprof_written_regs(const struct insn *insn);

#endif /* _MIPS_SYSPROF_VALUES_H */
