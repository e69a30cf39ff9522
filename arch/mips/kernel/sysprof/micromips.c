// SPDX-License-Identifier: GPL-2.0
/* The decoder for microMIPS, Releases 3 to 5. */
#include "micromips.h"

#define SHORT_SLOT	2
#define LONG_SLOT	4

#define OPCODE(half)	field(half, 15, 10)
#define RT(word)	field(word, 25, 21)
#define RS(word)	field(word, 20, 16)
#define RD(word)	field(word, 15, 11)
#define IMM(word)	signed_field(word, 15, 0)

/* Those that <asm/inst.h> has no name for. */
enum {
	mm_break_op = 0x07, mm_teq_op = 0x00,
	mm_seb_op = 0x0ac, mm_seh_op = 0x0ec, mm_clo_op = 0x12c, mm_clz_op = 0x16c,
	mm_rdhwr_op = 0x1ac, mm_ei_op = 0x15d, mm_lwr_func = 0x1,
	mm_mfhi16_op = 0x10, mm_mflo16_op = 0x12,
};

static void branch(struct insn *insn, enum flow flow, unsigned long pc, s32 halfwords,
		   unsigned int slot)
{
	set_flow(insn, flow, pc + insn->len + halfwords * 2L, slot);
}

/* From the lowest address up: s0 and those after it, of which s8 is the ninth, then ra. */
static void move_list(struct insn *insn, bool store, unsigned int statics, bool ra,
		      unsigned int base, unsigned int size, s32 off)
{
	unsigned int i;

	for (i = 0; i < min(statics, 9U); i++, off += size)
		move_one(insn, store, i == 8 ? R_S8 : R_S0 + i, base, size, off);
	if (ra)
		move_one(insn, store, R_RA, base, size, off);
}

static void decode_pool16c(struct insn *insn, u32 half)
{
	unsigned int func = field(half, 9, 5), reg = field(half, 4, 0), list = field(half, 9, 6);

	if (list < mm_lwm16_op)
		return clobber(insn, short_reg(half, 3));
	if (list <= mm_swm16_op)
		return move_list(insn, list == mm_swm16_op, field(half, 5, 4) + 1, true, R_SP, 4,
				 field(half, 3, 0) * 4);

	switch (func) {
	case mm_jr16_op:
	case mm_jrc_op:
		return set_reg_flow(insn, false, reg, func == mm_jrc_op ? 0 : SHORT_SLOT);
	case mm_jalr16_op:
	case mm_jalrs16_op:
		return set_reg_flow(insn, true, reg, func == mm_jalr16_op ? LONG_SLOT : SHORT_SLOT);
	case mm_jraddiusp_op:
		add_imm(insn, R_SP, R_SP, reg * 4);
		return set_reg_flow(insn, false, R_RA, 0);
	case mm_mfhi16_op:
	case mm_mflo16_op:
		return clobber(insn, reg);
	default:
		insn->flow = FLOW_STOP;
	}
}

/* The four smallest adjustments would be of no use, and stand for the next larger ones. */
static s32 stack_adjustment(u32 half)
{
	s32 words = signed_field(half, 9, 1);

	return (words >= -2 && words <= 1 ? words ^ 256 : words) * 4;
}

static void decode_short(struct insn *insn, unsigned long pc, u32 half)
{
	static const s8 small_imm[] = { 1, 4, 8, 12, 16, 20, 24, -1 };
	static const u32 pairs[] = {
		BIT(5) | BIT(6), BIT(5) | BIT(7), BIT(6) | BIT(7), BIT(4) | BIT(21),
		BIT(4) | BIT(22), BIT(4) | BIT(5), BIT(4) | BIT(6), BIT(4) | BIT(7),
	};
	unsigned int dst = short_reg(half, 7), src = short_reg(half, 4), wide = field(half, 9, 5);
	bool odd = half & 1;

	switch (OPCODE(half)) {
	case mm_pool16c_op:
		return decode_pool16c(insn, half);
	case mm_b16_op:
		return branch(insn, FLOW_JUMP, pc, signed_field(half, 9, 0), SHORT_SLOT);
	case mm_beqz16_op:
	case mm_bnez16_op:
		return branch(insn, FLOW_BRANCH, pc, signed_field(half, 6, 0), SHORT_SLOT);
	case mm_move16_op:
		if (wide != R_ZERO)
			add_imm(insn, wide, field(half, 4, 0), 0);
		return;
	case mm_pool16a_op:
		return push_op(insn, odd ? OP_SUB : OP_ADD, dst, short_reg(half, 1), src, 0);
	case mm_pool16d_op:
		if (odd)
			return add_imm(insn, R_SP, R_SP, stack_adjustment(half));
		return add_imm(insn, wide, wide, signed_field(half, 4, 1));
	case mm_pool16e_op:
		if (odd)
			return add_imm(insn, dst, R_SP, field(half, 6, 1) * 4);
		return add_imm(insn, dst, src, small_imm[field(half, 3, 1)]);
	case mm_li16_op:
		return add_imm(insn, dst, R_ZERO, (s32)field(half + 1, 6, 0) - 1);
	case mm_lwsp16_op:
	case mm_swsp16_op:
		return push_op(insn, OPCODE(half) == mm_lwsp16_op ? OP_LOAD : OP_STORE, wide, R_SP,
			       4, field(half, 4, 0) * 4);
	case mm_lw16_op:
		return push_op(insn, OP_LOAD, dst, src, 4, field(half, 3, 0) * 4);
	case mm_pool16f_op:
		insn->clobbers = pairs[field(half, 9, 7)];
		return;
	case mm_lbu16_op:
	case mm_lhu16_op:
	case mm_lwgp16_op:
	case mm_andi16_op:
	case mm_pool16b_op:
		return clobber(insn, dst);
	}
}

static void decode_pool32axf(struct insn *insn, u32 word)
{
	unsigned int func = field(word, 15, 6);

	switch (func) {
	case mm_jalr_op:
	case mm_jalrhb_op:
		return set_reg_flow(insn, RT(word) != R_ZERO, RS(word), LONG_SLOT);
	case mm_jalrs_op:
	case mm_jalrshb_op:
		return set_reg_flow(insn, RT(word) != R_ZERO, RS(word), SHORT_SLOT);
	case mm_syscall_op:
		insn->flow = FLOW_SYSCALL;
		return;
	case mm_teq_op:
		if (RS(word) != RT(word))
			return;
		fallthrough;
	case mm_eret_op:
		insn->flow = FLOW_STOP;
		return;
	case mm_mfhi32_op:
	case mm_mflo32_op:
	case mm_di_op:
	case mm_ei_op:
		return clobber(insn, RS(word));
	case mm_mfc0_op:
	case mm_seb_op:
	case mm_seh_op:
	case mm_clo_op:
	case mm_clz_op:
	case mm_rdhwr_op:
	case mm_wsbh_op:
		return clobber(insn, RT(word));
	}
}

static void decode_pool32a(struct insn *insn, u32 word)
{
	switch (field(word, 9, 0)) {
	case mm_or32_op:
		if (RS(word) != R_ZERO && RT(word) != R_ZERO)
			break;
		fallthrough;
	case mm_addu32_op:
		return push_op(insn, OP_ADD, RD(word), RS(word), RT(word), 0);
	case mm_subu32_op:
		return push_op(insn, OP_SUB, RD(word), RS(word), RT(word), 0);
	case mm_sll32_op:
		if (RT(word) != R_ZERO)
			push_op(insn, OP_SHIFT, RT(word), RS(word), 0, RD(word));
		return;
	}

	switch (field(word, 5, 0)) {
	case mm_pool32axf_op:
		return decode_pool32axf(insn, word);
	case mm_break_op:
		insn->flow = FLOW_STOP;
		return;
	case mm_sll32_op:
	case mm_ins_op:
	case mm_ext_op:
		return clobber(insn, RT(word));
	default:
		return clobber(insn, RD(word));
	}
}

static void decode_pool32b(struct insn *insn, u32 word)
{
	unsigned int func = field(word, 15, 12), reg = RT(word), base = RS(word);
	s32 off = signed_field(word, 11, 0);
	bool store = func >= mm_swc2_func;

	switch (func) {
	case mm_lwp_func:
	case mm_swp_func:
		move_one(insn, store, reg, base, 4, off);
		return move_one(insn, store, (reg + 1) % NR_REGS, base, 4, off + 4);
	case mm_lwm32_func:
	case mm_swm32_func:
		return move_list(insn, store, field(word, 24, 21), field(word, 25, 25), base, 4,
				 off);
	}
}

static void decode_pool32i(struct insn *insn, unsigned long pc, u32 word)
{
	unsigned int func = RT(word);
	bool zero = RS(word) == R_ZERO;

	switch (func) {
	case mm_lui_op:
		return add_imm(insn, RS(word), R_ZERO, word << 16);
	case mm_bltzal_op:
	case mm_bgezal_op:
		return branch(insn, FLOW_CALL, pc, IMM(word), LONG_SLOT);
	case mm_bltzals_op:
	case mm_bgezals_op:
		return branch(insn, FLOW_CALL, pc, IMM(word), SHORT_SLOT);
	case mm_beqzc_op:
	case mm_bnezc_op:
		return branch(insn, zero && func == mm_beqzc_op ? FLOW_JUMP : FLOW_BRANCH, pc,
			      IMM(word), 0);
	case mm_bltz_op:
	case mm_bgez_op:
	case mm_blez_op:
	case mm_bgtz_op:
	case mm_bc2f_op ... mm_bc1t_op:
		return branch(insn, zero && func == mm_bgez_op ? FLOW_JUMP : FLOW_BRANCH, pc,
			      IMM(word), LONG_SLOT);
	}
}

static void decode_long(struct insn *insn, unsigned long pc, u32 word)
{
	unsigned long absolute = ((pc + 4) & ~0x07fffffeUL) | field(word, 25, 0) << 1;
	unsigned int opcode = OPCODE(word >> 16), rt = RT(word), rs = RS(word), func;

	switch (opcode) {
	case mm_pool32a_op:
		return decode_pool32a(insn, word);
	case mm_pool32b_op:
		return decode_pool32b(insn, word);
	case mm_pool32i_op:
		return decode_pool32i(insn, pc, word);
	case mm_beq32_op:
	case mm_bne32_op:
		return branch(insn, opcode == mm_beq32_op && rs == rt ? FLOW_JUMP : FLOW_BRANCH, pc,
			      IMM(word), LONG_SLOT);
	case mm_j32_op:
		return set_flow(insn, FLOW_JUMP, absolute, LONG_SLOT);
	case mm_jal32_op:
	case mm_jals32_op:
		return set_flow(insn, FLOW_CALL, absolute,
				opcode == mm_jal32_op ? LONG_SLOT : SHORT_SLOT);
	case mm_jalx32_op:
		return set_flow(insn, FLOW_CALL,
				((pc + 4) & ~0x0fffffffUL) | field(word, 25, 0) << 2, LONG_SLOT);
	case mm_addi32_op:
	case mm_addiu32_op:
		return add_imm(insn, rt, rs, IMM(word));
	case mm_ori32_op:
		return push_op(insn, OP_OR_IMM, rt, rs, 0, field(word, 15, 0));
	case mm_lw32_op:
	case mm_sw32_op:
		return push_op(insn, opcode == mm_lw32_op ? OP_LOAD : OP_STORE, rt, rs, 4,
			       IMM(word));
	case mm_addiupc_op:
		return clobber(insn, short_reg(word, 23));
	case mm_pool32c_op:
		func = field(word, 15, 12);
		if (func <= mm_lwr_func || func == mm_ll_func || func == mm_sc_func)
			clobber(insn, rt);
		return;
	case mm_pool32f_op:
		func = field(word, 15, 6);
		if (field(word, 5, 0) == mm_32f_73_op &&
		    (func == mm_mfc1_op || func == mm_mfhc1_op || func == mm_cfc1_op ||
		     field(func, 4, 0) == mm_movf0_op))
			clobber(insn, rt);
		return;
	case mm_lb32_op:
	case mm_lbu32_op:
	case mm_lh32_op:
	case mm_lhu32_op:
	case mm_andi32_op:
	case mm_xori32_op:
	case mm_slti32_op:
	case mm_sltiu32_op:
		return clobber(insn, rt);
	}
}

bool sysprof_micromips_is_long(u32 first)
{
	return OPCODE(first) % 8 == 0 || OPCODE(first) % 8 > 3;
}

void sysprof_decode_micromips(struct insn *insn, unsigned long pc, u32 first, u32 second)
{
	if (insn->len == 2)
		decode_short(insn, pc, first);
	else
		decode_long(insn, pc, first << 16 | second);
}
