// SPDX-License-Identifier: GPL-2.0
/* Picks from the kernel's instruction decoder what the rule finder needs. */
#include <linux/kernel.h>
#include <linux/string.h>

#include <asm/insn.h>

#include "decode.h"

static void decode_operands(const struct insn *insn, struct op *op)
{
	u8 rex = insn->rex_prefix.value, modrm = insn->modrm.value, sib = insn->sib.value;
	unsigned int high = X86_REX_B(rex) ? 8 : 0, rm = X86_MODRM_RM(modrm);

	if (!insn->modrm.nbytes) {
		op->reg = (op->code & 7) | high;
		return;
	}
	op->select = X86_MODRM_REG(modrm);
	op->reg = op->select | (X86_REX_R(rex) ? 8 : 0);
	if (X86_MODRM_MOD(modrm) == MOD_REGISTER) {
		op->rm = rm | high;
		return;
	}
	if (insn->sib.nbytes) {
		/* The number of sp stands for no index. */
		if (X86_SIB_INDEX(sib) != REG_SP || X86_REX_X(rex))
			return;
		rm = X86_SIB_BASE(sib);
	}
	op->global = X86_MODRM_MOD(modrm) == MOD_NO_DISP && rm == REG_BP;
	if (!op->global)
		op->base = rm | high;
}

/* False outside the window's bounds, and if the bytes are unreadable or no instruction. */
bool sysprof_decode(struct sysprof_window *window, unsigned long addr, struct op *op)
{
	unsigned int len = min_t(unsigned long, MAX_INSN_SIZE, window->high - addr);
	const u8 *bytes = sysprof_window_get(window, addr, len);
	unsigned int word = window->code->word;
	struct insn insn;

	if (!bytes || insn_decode(&insn, bytes, len, word == 4 ? INSN_MODE_32 : INSN_MODE_64))
		return false;

	*op = (struct op) {
		.code	= insn.opcode.bytes[insn.opcode.nbytes > 1],
		.len	= insn.length,
		.rm	= REG_NONE,
		.base	= REG_NONE,
		.disp	= insn.displacement.value,
		.imm	= insn.immediate.value,
		.full	= insn.opnd_bytes == word,
	};
	/* With the prefix 0xf3, the opcode of movd moves between vector registers. */
	if (insn.vex_prefix.nbytes || insn.opcode.nbytes > 2 ||
	    (insn.opcode.nbytes == 2 && op->code + OP2 == OP_MOVD_STORE && bytes[0] == 0xf3))
		op->code = OP_OTHER;
	else if (insn.opcode.nbytes == 2)
		op->code += OP2;
	decode_operands(&insn, op);
	return true;
}

/* Traps, far transfers, and stack operations that compilers do not use */
bool sysprof_is_dead_end(const struct op *op)
{
	switch (op->code) {
	case 0x00:
		/* It is a real addition, unless it is zeroes. */
		return !op->reg && !op->base;
	case 0x06: case 0x07: case 0x0e: case 0x16: case 0x17: case 0x1e: case 0x1f:
	case 0x60: case 0x61: case 0x9a: case 0xc8: case 0xca: case 0xcb: case 0xcc:
	case 0xcf: case 0xea: case 0xf1: case 0xf4: case OP_UD2:
		return true;
	default:
		return false;
	}
}

/* What assemblers fill gaps with. In 32-bit code that includes lea 0(%esi), %esi. */
bool sysprof_is_padding(const struct op *op)
{
	return op->code == OP_NOP || op->code == OP_LONG_NOP ||
	       (op->code == OP_LEA && op->base == op->reg && !op->disp);
}

bool sysprof_code_is(struct sysprof_window *window, unsigned long addr, const char *bytes,
		     unsigned int len)
{
	const u8 *code = sysprof_window_get(window, addr, len);

	return code && !memcmp(code, bytes, len);
}
