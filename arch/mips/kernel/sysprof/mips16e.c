// SPDX-License-Identifier: GPL-2.0
/* The decoder for MIPS16e, as far as 32-bit programs use it. */
#include "mips16e.h"

#define SLOT		2
#define REGION_MASK	0x0fffffffUL

#define OPCODE(half)	field(half, 15, 11)
#define RX(half)	short_reg(half, 8)
#define RY(half)	short_reg(half, 5)
#define RZ(half)	short_reg(half, 2)

/* Those that <asm/inst.h> has no name for. */
enum {
	m16_addiusp_op, m16_addiupc_op, m16_b_op, m16_beqz_op = 4, m16_bnez_op, m16_shift_op,
	m16_rria_op = 8, m16_addiu8_op, m16_li_op = 13, m16_rrr_op = 28,
};

enum {
	m16_bteqz_func, m16_btnez_func, m16_adjsp_func = 3, m16_svrs_func, m16_mov32r_func,
	m16_movr32_func = 7,
};

enum {
	m16_sllv_func = 4, m16_break_func, m16_srlv_func, m16_srav_func, m16_neg_func = 11,
	m16_and_func, m16_mflo_func = 18,
};

enum { m16_addu_func = 1, m16_subu_func = 3 };

/* An instruction, and the EXTEND before it or 0. */
struct halves {
	u32	main;
	u32	extend;
};

static s32 extended(struct halves h)
{
	return signed_field(h.extend, 4, 0) * 2048 + (field(h.extend, 10, 5) << 5) +
	       field(h.main, 4, 0);
}

/* Extending an immediate does away with its scale. */
static s32 unsigned_imm(struct halves h, unsigned int high, int scale)
{
	return h.extend ? extended(h) : (s32)field(h.main, high, 0) * scale;
}

static s32 signed_imm(struct halves h, unsigned int high, int scale)
{
	return h.extend ? extended(h) : signed_field(h.main, high, 0) * scale;
}

static void branch(struct insn *insn, enum flow flow, unsigned long pc, s32 halfwords)
{
	set_flow(insn, flow, pc + insn->len + halfwords * 2L, 0);
}

static void decode_save_restore(struct insn *insn, struct halves h)
{
	s32 size = (field(h.extend, 7, 4) << 4 | field(h.main, 3, 0)) * 8, top;
	unsigned int statics = field(h.extend, 10, 8);
	bool save = field(h.main, 7, 7);

	if (!size && !h.extend)
		size = 128;
	/* From the top of the frame down: ra, s8, s7 to s2, s1, s0. */
	top = save ? 0 : size;
	if (field(h.main, 6, 6))
		move_one(insn, save, R_RA, R_SP, 4, top -= 4);
	for (; statics; statics--)
		move_one(insn, save, statics == 7 ? R_S8 : R_S1 + statics, R_SP, 4, top -= 4);
	if (field(h.main, 4, 4))
		move_one(insn, save, R_S1, R_SP, 4, top -= 4);
	if (field(h.main, 5, 5))
		move_one(insn, save, R_S0, R_SP, 4, top - 4);
	add_imm(insn, R_SP, R_SP, save ? -size : size);
}

static void decode_i8(struct insn *insn, unsigned long pc, struct halves h)
{
	switch (field(h.main, 10, 8)) {
	case m16_bteqz_func:
	case m16_btnez_func:
		return branch(insn, FLOW_BRANCH, pc, signed_imm(h, 7, 1));
	case MIPS16e_swrasp_func:
		return push_op(insn, OP_STORE, R_RA, R_SP, 4, unsigned_imm(h, 7, 4));
	case m16_adjsp_func:
		return add_imm(insn, R_SP, R_SP, signed_imm(h, 7, 8));
	case m16_svrs_func:
		return decode_save_restore(insn, h);
	case m16_mov32r_func:
		return add_imm(insn, field(h.main, 4, 3) << 3 | field(h.main, 7, 5),
			       short_reg(h.main, 0), 0);
	case m16_movr32_func:
		return add_imm(insn, RY(h.main), field(h.main, 4, 0), 0);
	}
}

static void decode_rr(struct insn *insn, u32 half)
{
	switch (field(half, 4, 0)) {
	case MIPS16e_jr_func:
		return set_reg_flow(insn, field(half, 6, 6), field(half, 5, 5) ? R_RA : RX(half),
				    field(half, 7, 7) ? 0 : SLOT);
	case m16_break_func:
		insn->flow = FLOW_STOP;
		return;
	case m16_sllv_func:
	case m16_srlv_func:
	case m16_srav_func:
		return clobber(insn, RY(half));
	case m16_neg_func:
		return push_op(insn, OP_SUB, RX(half), R_ZERO, RY(half), 0);
	case m16_and_func ... m16_mflo_func:
		return clobber(insn, RX(half));
	}
}

static void decode_jal(struct insn *insn, unsigned long pc, u32 first, u32 second)
{
	u32 index = field(first, 4, 0) << 21 | field(first, 9, 5) << 16 | second;
	unsigned int mode = field(first, 10, 10) ? 0 : 1;

	set_flow(insn, FLOW_CALL, ((pc + 4) & ~REGION_MASK) | index << 2 | mode, SLOT);
}

bool sysprof_mips16e_is_long(u32 first)
{
	return OPCODE(first) == MIPS16e_extend_op || OPCODE(first) == MIPS16e_jal_op;
}

void sysprof_decode_mips16e(struct insn *insn, unsigned long pc, u32 first, u32 second)
{
	struct halves h = { first, 0 };
	unsigned int rx, ry;

	if (OPCODE(first) == MIPS16e_jal_op)
		return decode_jal(insn, pc, first, second);
	if (OPCODE(first) == MIPS16e_extend_op)
		h = (struct halves){ second, first };
	rx = RX(h.main);
	ry = RY(h.main);

	switch (OPCODE(h.main)) {
	case m16_b_op:
		return branch(insn, FLOW_JUMP, pc, signed_imm(h, 10, 1));
	case m16_beqz_op:
	case m16_bnez_op:
		return branch(insn, FLOW_BRANCH, pc, signed_imm(h, 7, 1));
	case MIPS16e_i8_op:
		return decode_i8(insn, pc, h);
	case MIPS16e_rr_op:
		return decode_rr(insn, h.main);
	case m16_addiusp_op:
		return add_imm(insn, rx, R_SP, unsigned_imm(h, 7, 4));
	case m16_addiu8_op:
		return add_imm(insn, rx, rx, signed_imm(h, 7, 1));
	case m16_rria_op:
		return add_imm(insn, ry, rx, !h.extend ? signed_field(h.main, 3, 0) :
			       signed_field(h.extend, 3, 0) * 2048 +
			       (s32)(field(h.extend, 10, 4) << 4 | field(h.main, 3, 0)));
	case m16_li_op:
		return add_imm(insn, rx, R_ZERO, (u16)unsigned_imm(h, 7, 1));
	case m16_shift_op:
		if (field(h.main, 1, 0))
			return clobber(insn, rx);
		return push_op(insn, OP_SHIFT, rx, ry, 0,
			      h.extend ? field(h.extend, 10, 6) : field(h.main, 4, 2) ?: 8);
	case m16_rrr_op:
		return push_op(insn, field(h.main, 1, 0) == m16_addu_func ? OP_ADD : OP_SUB,
			      RZ(h.main), rx, ry, 0);
	case MIPS16e_lwsp_op:
	case MIPS16e_swsp_op:
		return push_op(insn, OPCODE(h.main) == MIPS16e_lwsp_op ? OP_LOAD : OP_STORE, rx,
			       R_SP, 4, unsigned_imm(h, 7, 4));
	case MIPS16e_lw_op:
	case MIPS16e_sw_op:
		return push_op(insn, OPCODE(h.main) == MIPS16e_lw_op ? OP_LOAD : OP_STORE, ry, rx,
			       4, unsigned_imm(h, 4, 4));
	case MIPS16e_lwpc_op:
		return push_op(insn, OP_LITERAL, rx, 0, 4, unsigned_imm(h, 7, 4));
	case m16_addiupc_op:
		return clobber(insn, rx);
	case MIPS16e_lb_op:
	case MIPS16e_lh_op:
	case MIPS16e_lbu_op:
	case MIPS16e_lhu_op:
		return clobber(insn, ry);
	case MIPS16e_ld_op:
	case MIPS16e_sd_op:
	case MIPS16e_lwu_op:
	case MIPS16e_i64_op:
	case MIPS16e_extend_op:
	case MIPS16e_jal_op:
		/* Data, such as a literal pool. */
		insn->flow = FLOW_STOP;
	}
}
