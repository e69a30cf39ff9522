// SPDX-License-Identifier: GPL-2.0
/* What each operation does to symbolic values. */
#include <linux/bitops.h>
#include <linux/string.h>

#include "values.h"

#define PRESERVED	(BIT(R_ZERO) | GENMASK(R_S0 + 7, R_S0) | BIT(R_SP) | BIT(R_S8))
/* Where return addresses and frame registers come from. MIPS16e moves s8 through v1. */
#define WORTH_SAVING	(BIT(R_RA) | BIT(R_T7) | BIT(R_S8) | BIT(R_S1) | BIT(R_SP))

void sysprof_values_start(struct values *values)
{
	unsigned int reg;

	for (reg = 0; reg < NR_REGS; reg++)
		values->regs[reg] = initial(reg);
	values->known = ~0U;
	values->changed = ~0U;
	memset(values->stores, 0, sizeof(values->stores));
}

static __always_inline void forget(struct values *values, u32 regs)
{
	regs &= values->known & ~BIT(R_ZERO);
	for (values->known &= ~regs; regs; regs &= regs - 1)
		values->regs[__ffs(regs)] = UNKNOWN;
}

bool sysprof_values_merge(struct values *into, const struct values *values)
{
	const struct store *ours = into->stores, *theirs = values->stores;
	u32 regs, differ = 0;

	for (; ours < into->stores + MAX_STORES; ours++, theirs++) {
		if (!same_value(ours->addr, theirs->addr) ||
		    !same_value(ours->value, theirs->value))
			return false;
		if (!is_known(ours->addr))
			break;
	}
	for (regs = into->known & values->known & values->changed; regs; regs &= regs - 1)
		if (!same_value(into->regs[__ffs(regs)], values->regs[__ffs(regs)]))
			differ |= regs & -regs;
	forget(into, differ | ~values->known);
	return true;
}

void sysprof_values_call(struct values *values)
{
	forget(values, ~(u32)PRESERVED);
}

void sysprof_values_syscall(struct values *values)
{
	forget(values, ~(u32)(PRESERVED | BIT(R_RA) | GENMASK(R_A0 + 2, R_A0)));
}

static struct value constant(s64 number)
{
	return make_value(VALUE_REG, R_ZERO, number);
}

/* n32 saves 8 bytes of a register, of which the pointer is the less significant 4. */
static struct value address(const struct values *values, const struct scan *scan,
			    const struct op *op)
{
	const struct sysprof_code *code = scan->code;
	struct value base = values->regs[op->src];

	if (op->size < code->word || kind_of(base) != VALUE_REG || reg_of(base) == R_ZERO)
		return UNKNOWN;
	if (code->abi & SYSPROF_ABI_BIG_ENDIAN)
		return value_plus(base, op->imm + op->size - code->word);
	return value_plus(base, op->imm);
}

struct value sysprof_values_stored(const struct values *values, struct value addr,
				   struct value otherwise)
{
	unsigned int i;

	for (i = 0; i < MAX_STORES && is_known(values->stores[i].addr); i++)
		if (same_value(values->stores[i].addr, addr))
			return values->stores[i].value;
	return otherwise;
}

struct value sysprof_values_load(const struct values *values, struct value addr)
{
	if (!is_known(addr))
		return UNKNOWN;
	return sysprof_values_stored(values, addr,
				     make_value(VALUE_SAVED, reg_of(addr), off_of(addr)));
}

static void store(struct values *values, struct value addr, unsigned int reg)
{
	struct value value = values->regs[reg];
	bool wanted = BIT(reg) & (WORTH_SAVING & ~BIT(R_T7)) ||
		      (kind_of(value) == VALUE_REG && !off_of(value) &&
		       BIT(reg_of(value)) & (WORTH_SAVING & ~BIT(R_SP)));
	struct store *store;

	if (!is_known(addr))
		return;
	for (store = values->stores; store < values->stores + MAX_STORES; store++) {
		if (same_value(store->addr, addr) || (wanted && !is_known(store->addr)))
			*store = (struct store){ addr, value };
		else if (is_known(store->addr))
			continue;
		return;
	}
}

static struct value result(struct values *values, struct scan *scan, unsigned long pc,
			   const struct op *op)
{
	struct value a = values->regs[op->src], b;
	u32 word;

	switch (op->kind) {
	case OP_ADD_IMM:
		return value_plus(a, op->imm);
	case OP_OR_IMM:
		return is_based_on(a, R_ZERO) ? constant(off_of(a) | op->imm) : UNKNOWN;
	case OP_SHIFT:
		return is_based_on(a, R_ZERO) ? constant(off_of(a) * (1LL << op->imm)) : UNKNOWN;
	case OP_ADD:
		b = values->regs[op->src2];
		if (is_based_on(b, R_ZERO))
			return value_plus(a, off_of(b));
		if (is_based_on(a, R_ZERO))
			return value_plus(b, off_of(a));
		return (struct value){ VALUE_SUM };
	case OP_SUB:
		b = values->regs[op->src2];
		return is_based_on(b, R_ZERO) ? value_plus(a, -off_of(b)) : UNKNOWN;
	case OP_LOAD:
		return sysprof_values_load(values, address(values, scan, op));
	default:
		if (!sysprof_scan_word(scan, ALIGN_DOWN(pc, 4) + op->imm, &word))
			return UNKNOWN;
		return constant((s32)word);
	}
}

void sysprof_values_run(struct values *values, struct scan *scan, unsigned long pc,
			const struct insn *insn)
{
	const struct op *op;

	forget(values, insn->clobbers);
	for (op = insn->ops; op < insn->ops + insn->nr_ops; op++) {
		if (op->kind == OP_STORE)
			store(values, address(values, scan, op), op->dst);
		else if (op->dst != R_ZERO)
			values_set(values, op->dst, result(values, scan, pc, op));
	}
}

u32 sysprof_written_regs(const struct insn *insn)
{
	u32 regs = insn->clobbers;
	const struct op *op;

	for (op = insn->ops; op < insn->ops + insn->nr_ops; op++)
		if (op->kind != OP_STORE)
			regs |= BIT(op->dst);
	return regs & ~BIT(R_ZERO);
}
