/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A MIPS instruction of any encoding, cut down to what it does to the flow of
 * control and to the values that make up a frame. As in a program counter, bit
 * 0 of an address is set for MIPS16e and microMIPS.
 */
#ifndef _MIPS_SYSPROF_INSN_H
#define _MIPS_SYSPROF_INSN_H

#include <linux/kernel.h>
#include <linux/sysprof_rule.h>

#include <asm/sysprof_abi.h>
#include <uapi/asm/inst.h>

enum {
	R_ZERO = 0, R_V0 = 2, R_A0 = 4, R_A2 = 6, R_T7 = 15, R_S0 = 16, R_S1 = 17,
	R_T8 = 24, R_T9 = 25, R_GP = 28, R_SP = 29, R_S8 = 30, R_RA = 31, NR_REGS
};

enum flow {
	FLOW_NEXT,
	FLOW_BRANCH,	/* to @target, or on */
	FLOW_JUMP,	/* to @target */
	FLOW_JUMP_REG,
	FLOW_CALL,	/* to @target, or if that is 0, through @reg */
	FLOW_SYSCALL,
	FLOW_STOP,
};

enum op_kind {
	OP_ADD_IMM,	/* dst = src + imm */
	OP_OR_IMM,
	OP_SHIFT,	/* dst = src << imm */
	OP_ADD,		/* dst = src + src2 */
	OP_SUB,
	OP_LOAD,	/* dst = the @size bytes at src + imm */
	OP_STORE,	/* the reverse */
	OP_LITERAL,	/* dst = the word at the instruction's aligned address + imm */
};

struct op {
	s32	imm;
	u8	kind;
	u8	dst;
	u8	src;
	union {
		u8	src2;
		u8	size;
	};
};

/* SAVE and its kin have one each for ra, s8, s1 and sp. */
#define MAX_OPS	4

/**
 * struct insn - a decoded instruction
 * @target: see &enum flow
 * @clobbers: the registers that it sets to values of no interest, before @ops
 * @len: in bytes
 * @flow: an &enum flow
 * @reg: see &enum flow
 * @slot: it has a delay slot; for a call, the slot's length
 * @likely: the slot is skipped unless the branch is taken
 * @nr_ops: the length of @ops
 * @ops: in order
 */
struct insn {
	unsigned long	target;
	u32		clobbers;
	u8		len;
	u8		flow;
	u8		reg;
	u8		slot;
	bool		likely;
	u8		nr_ops;
	struct op	ops[MAX_OPS];
};

/* For the decoders. */

static inline u32 field(u32 word, unsigned int high, unsigned int low)
{
	return word >> low & ((2U << (high - low)) - 1);
}

static inline s32 signed_field(u32 word, unsigned int high, unsigned int low)
{
	return (s32)(word << (31 - high)) >> (31 - high + low);
}

/* The eight registers that a 16-bit instruction can name. */
static inline unsigned int short_reg(u32 word, unsigned int low)
{
	unsigned int reg = field(word, low + 2, low);

	return reg < 2 ? R_S0 + reg : reg;
}

static inline void clobber(struct insn *insn, unsigned int reg)
{
	insn->clobbers |= BIT(reg);
}

static inline void push_op(struct insn *insn, enum op_kind kind, unsigned int dst,
			   unsigned int src, unsigned int src2_or_size, s32 imm)
{
	insn->ops[insn->nr_ops++] = (struct op){ imm, kind, dst, src, { src2_or_size } };
}

static inline void add_imm(struct insn *insn, unsigned int dst, unsigned int src, s32 imm)
{
	push_op(insn, OP_ADD_IMM, dst, src, 0, imm);
}

static inline void set_flow(struct insn *insn, enum flow flow, unsigned long target,
			    unsigned int slot)
{
	insn->flow = flow;
	insn->target = target;
	insn->slot = slot;
}

/* A jump or call to the address in a register. */
static inline void set_reg_flow(struct insn *insn, bool call, unsigned int reg, unsigned int slot)
{
	set_flow(insn, call ? FLOW_CALL : FLOW_JUMP_REG, 0, slot);
	insn->reg = reg;
}

/* One register of several that an instruction saves or restores. */
static inline void move_one(struct insn *insn, bool store, unsigned int reg, unsigned int base,
			    unsigned int size, s32 off)
{
	if (reg == R_RA || reg == R_S8 || reg == R_S1)
		push_op(insn, store ? OP_STORE : OP_LOAD, reg, base, size, off);
	else if (!store)
		clobber(insn, reg);
}

#endif /* _MIPS_SYSPROF_INSN_H */
