// SPDX-License-Identifier: GPL-2.0
/* The decoder for MIPS32 and MIPS64, up to Release 6, with the Octeon's additions. */
#include "mips32.h"

#define SLOT		4
#define REGION_MASK	0x0fffffffUL

#define OPCODE(word)	field(word, 31, 26)
#define RS(word)	field(word, 25, 21)
#define RT(word)	field(word, 20, 16)
#define RD(word)	field(word, 15, 11)
#define SA(word)	field(word, 10, 6)
#define FUNC(word)	field(word, 5, 0)
#define IMM(word)	signed_field(word, 15, 0)

/* The target of a branch whose offset has its sign in bit @high. */
static unsigned long target(unsigned long pc, u32 word, unsigned int high)
{
	return pc + 4 + signed_field(word, high, 0) * 4L;
}

static void decode_special(struct insn *insn, u32 word)
{
	switch (FUNC(word)) {
	case jr_op:
	case jalr_op:
		set_reg_flow(insn, RD(word) != R_ZERO, RS(word), SLOT);
		break;
	case syscall_op:
		insn->flow = FLOW_SYSCALL;
		break;
	case teq_op:
		if (RS(word) != RT(word))
			break;
		fallthrough;
	case break_op:
		insn->flow = FLOW_STOP;
		break;
	case tge_op ... tltu_op:
	case tne_op:
		break;
	case or_op:
		/* Only as a move. */
		if (RS(word) != R_ZERO && RT(word) != R_ZERO) {
			clobber(insn, RD(word));
			break;
		}
		fallthrough;
	case add_op:
	case addu_op:
	case dadd_op:
	case daddu_op:
		push_op(insn, OP_ADD, RD(word), RS(word), RT(word), 0);
		break;
	case sub_op:
	case subu_op:
	case dsub_op:
	case dsubu_op:
		push_op(insn, OP_SUB, RD(word), RS(word), RT(word), 0);
		break;
	case sll_op:
	case dsll_op:
		if (RD(word) != R_ZERO)
			push_op(insn, OP_SHIFT, RD(word), RT(word), 0, SA(word));
		break;
	default:
		clobber(insn, RD(word));
	}
}

static void decode_regimm(struct insn *insn, unsigned long pc, u32 word)
{
	bool always = RS(word) == R_ZERO && (RT(word) & 1);

	switch (RT(word)) {
	case bltzl_op:
	case bgezl_op:
		insn->likely = true;
		fallthrough;
	case bltz_op:
	case bgez_op:
		set_flow(insn, always ? FLOW_JUMP : FLOW_BRANCH, target(pc, word, 15), SLOT);
		break;
	case bposge32_op:
		set_flow(insn, FLOW_BRANCH, target(pc, word, 15), SLOT);
		break;
	case bltzal_op ... bgezall_op:
		/* NAL is never taken, and only serves to read the program counter. */
		set_flow(insn, FLOW_CALL, RS(word) == R_ZERO && !always ? pc + 4 + SLOT :
					  target(pc, word, 15), SLOT);
		break;
	}
}

static void decode_coprocessor(struct insn *insn, unsigned long pc, u32 word, bool r6)
{
	bool cop0 = OPCODE(word) == cop0_op;

	if (RS(word) <= mfhc_op || (cop0 && RS(word) == mfmc0_op)) {
		clobber(insn, RT(word));
	} else if (cop0) {
		if (RS(word) == cop_op && FUNC(word) == eret_op)
			insn->flow = FLOW_STOP;
	} else if ((RS(word) >= bc_op && RS(word) < cop_op) ||
		   (OPCODE(word) == cop1_op && RS(word) >= copm_op)) {
		/* With the branches of MSA and MIPS-3D. */
		set_flow(insn, FLOW_BRANCH, target(pc, word, 15), SLOT);
		insn->likely = !r6 && RS(word) == bc_op && (RT(word) & bcfl_op);
	}
}

static void decode_special3(struct insn *insn, u32 word)
{
	switch (FUNC(word)) {
	case ext_op ... dins_op:
	case lwle_op:
	case lwre_op:
	case sce_op:
	case sc6_op ... lwe_op:
	case ll6_op:
	case lld6_op:
	case rdhwr_op:
		clobber(insn, RT(word));
		break;
	case lx_op:
	case bshfl_op:
	case dbshfl_op:
		clobber(insn, RD(word));
		break;
	}
}

/* Returns false if Release 6 has left the instruction as it was. */
static bool decode_r6(struct insn *insn, unsigned long pc, u32 word)
{
	unsigned int rs = RS(word), rt = RT(word);

	switch (OPCODE(word)) {
	case blez_op:
	case bgtz_op:
		if (rt == R_ZERO)
			return false;
		set_flow(insn, rs == R_ZERO || rs == rt ? FLOW_CALL : FLOW_BRANCH,
			 target(pc, word, 15), 0);
		return true;
	case pop10_op:
	case pop30_op:
		set_flow(insn, rs == R_ZERO && rt != R_ZERO ? FLOW_CALL : FLOW_BRANCH,
			 target(pc, word, 15), 0);
		return true;
	case blezl_op:
	case bgtzl_op:
		set_flow(insn, FLOW_BRANCH, target(pc, word, 15), 0);
		return true;
	case bc6_op:
	case balc6_op:
		set_flow(insn, OPCODE(word) == bc6_op ? FLOW_JUMP : FLOW_CALL, target(pc, word, 25),
			 0);
		return true;
	case pop66_op:
	case pop76_op:
		if (rs == R_ZERO)
			set_reg_flow(insn, OPCODE(word) == pop76_op, rt, 0);
		else
			set_flow(insn, FLOW_BRANCH, target(pc, word, 20), 0);
		return true;
	case jalx_op:		/* DAUI */
		clobber(insn, rt);
		return true;
	case major_3b_op:	/* PC-relative */
		clobber(insn, rs);
		return true;
	}
	return false;
}

/* The Octeon's instructions in the SPECIAL2 group that write rt, where the others write rd. */
enum { seqi_op = 0x2e, snei_op, cins_op = 0x32, cins32_op, exts_op = 0x3a, exts32_op };

/* Returns false for what other CPUs have too. */
static bool decode_octeon(struct insn *insn, unsigned long pc, u32 word)
{
	switch (OPCODE(word)) {
	case lwc2_op:		/* BBIT0 */
	case ldc2_op:		/* BBIT032 */
	case swc2_op:		/* BBIT1 */
	case sdc2_op:		/* BBIT132 */
		set_flow(insn, FLOW_BRANCH, target(pc, word, 15), SLOT);
		return true;
	case spec2_op:
		switch (FUNC(word)) {
		case seqi_op ... snei_op:
		case cins_op ... cins32_op:
		case exts_op ... exts32_op:
			clobber(insn, RT(word));
			return true;
		}
	}
	return false;
}

bool sysprof_mips32_needs_64_bits(u32 word)
{
	switch (OPCODE(word)) {
	case spec_op:
		return FUNC(word) >= dsll_op || (FUNC(word) >= dadd_op && FUNC(word) <= dsubu_op);
	case daddiu_op ... ldr_op:
	case lwu_op:
	case sdl_op ... sdr_op:
	case lld_op:
	case ld_op:
	case scd_op:
	case sd_op:
		return true;
	default:
		return false;
	}
}

void sysprof_decode_mips32(struct insn *insn, unsigned long pc, u32 word, unsigned int abi)
{
	unsigned long absolute = ((pc + 4) & ~REGION_MASK) | field(word, 25, 0) << 2;
	unsigned int rs = RS(word), rt = RT(word), opcode = OPCODE(word);
	bool r6 = abi & SYSPROF_ABI_R6;

	if (r6 && decode_r6(insn, pc, word))
		return;
	if (abi & SYSPROF_ABI_OCTEON && decode_octeon(insn, pc, word))
		return;

	switch (opcode) {
	case spec_op:
		return decode_special(insn, word);
	case bcond_op:
		return decode_regimm(insn, pc, word);
	case cop0_op ... cop2_op:
		return decode_coprocessor(insn, pc, word, r6);
	case spec2_op:
		return clobber(insn, RD(word));
	case spec3_op:
		return decode_special3(insn, word);
	case j_op:
		return set_flow(insn, FLOW_JUMP, absolute, SLOT);
	case jal_op:
	case jalx_op:
		return set_flow(insn, FLOW_CALL, absolute | (opcode == jalx_op), SLOT);
	case beql_op ... bgtzl_op:
		insn->likely = true;
		fallthrough;
	case beq_op ... bgtz_op:
		return set_flow(insn, rs == rt && (opcode == beq_op || opcode == beql_op) ?
				FLOW_JUMP : FLOW_BRANCH, target(pc, word, 15), SLOT);
	case addi_op:
	case addiu_op:
	case daddi_op:
	case daddiu_op:
		return add_imm(insn, rt, rs, IMM(word));
	case lui_op:
		return add_imm(insn, rt, rs, word << 16);
	case ori_op:
		return push_op(insn, OP_OR_IMM, rt, rs, 0, field(word, 15, 0));
	case lw_op:
	case ld_op:
		return push_op(insn, OP_LOAD, rt, rs, opcode == ld_op ? 8 : 4, IMM(word));
	case sw_op:
	case sd_op:
		return push_op(insn, OP_STORE, rt, rs, opcode == sd_op ? 8 : 4, IMM(word));
	case slti_op ... andi_op:
	case xori_op:
	case ldl_op ... ldr_op:
	case lb_op ... lwl_op:
	case lbu_op ... lwu_op:
	case ll_op:
	case lld_op:
	case sc_op:
	case scd_op:
		return clobber(insn, rt);
	}
}
