// SPDX-License-Identifier: GPL-2.0
/*
 * Decodes as much of A64 as moves the stack pointer and return addresses about. The
 * groups are those of the Arm Architecture Reference Manual, C4.1.
 *
 * Floating-point and vector instructions are taken to write no general register. No
 * compiler computes a frame with them, and what they overwrite is restored later.
 */
#include <linux/bitops.h>
#include <linux/unaligned.h>

#include "decode.h"

#define FIELD(word, low, bits)	(((word) >> (low)) & (BIT(bits) - 1))
#define SIGNED(word, low, bits)	sign_extend32((word) >> (low), (bits) - 1)
#define IS(word, mask, value)	(((word) & (mask)) == (value))

#define RD(word)	FIELD(word, 0, 5)
#define RN(word)	FIELD(word, 5, 5)
#define RT2(word)	FIELD(word, 10, 5)
#define RM(word)	FIELD(word, 16, 5)

#define IS_64_BIT	BIT(31)
#define SUBTRACTS	BIT(30)
#define IS_VECTOR	BIT(26)
#define IS_LOAD		BIT(22)

/* For an operand in which 31 is the zero register. */
static u8 not_sp(unsigned int reg)
{
	return reg == SYSPROF_A64_SP ? A64_NONE : reg;
}

static void decode_immediate(u32 word, struct a64_insn *insn)
{
	insn->dst = not_sp(RD(word));
	if (IS(word, 0x3f800000, 0x11000000)) {			/* ADD, SUB */
		insn->op = word & IS_64_BIT ? A64_ADD : A64_OTHER;
		insn->dst = RD(word);
		insn->src = RN(word);
		insn->imm = FIELD(word, 10, 12) << (FIELD(word, 22, 1) * 12);
		if (word & SUBTRACTS)
			insn->imm = -insn->imm;
	} else if (IS(word, 0x7fe00000, 0x52800000)) {		/* MOVZ, not shifted */
		insn->op = A64_CONST;
		insn->imm = FIELD(word, 5, 16);
	} else if (IS(word, 0x1f800000, 0x12000000) && FIELD(word, 29, 2) != 3) {
		insn->dst = RD(word);				/* AND, ORR, EOR */
	}
}

static void decode_register(u32 word, struct a64_insn *insn)
{
	insn->dst = not_sp(RD(word));
	if (IS(word, 0xffe0ffe0, 0xaa0003e0)) {			/* MOV */
		insn->op = A64_ADD;
		insn->src = not_sp(RM(word));
	} else if (IS(word, 0xbfe0fc00, 0x8b206000)) {		/* ADD, SUB of a whole register */
		insn->op = A64_ADD_REG;
		insn->dst = RD(word);
		insn->src = RN(word);
		insn->dst2 = not_sp(RM(word));
		insn->imm = word & SUBTRACTS ? -1 : 1;
	} else if (IS(word, 0x3fe00000, 0x0b200000)) {		/* of an extended one */
		insn->dst = RD(word);
	} else if (IS(word, 0x1fe00000, 0x1a400000)) {		/* CCMP, CCMN */
		insn->dst = A64_NONE;
	}
}

/* Sets the address of an access with a signed offset. Mode 1 is post-indexed, and 3 pre-. */
static void set_address(struct a64_insn *insn, unsigned int mode, s32 offset)
{
	insn->imm = mode == 1 ? 0 : offset;
	insn->writeback = mode & 1 ? offset : 0;
}

static void decode_pair(u32 word, struct a64_insn *insn)
{
	unsigned int size = FIELD(word, 30, 2);
	bool words = !(word & IS_VECTOR) && size == 2;

	set_address(insn, FIELD(word, 23, 2),
		    SIGNED(word, 15, 7) * (4 << (word & IS_VECTOR ? size : size / 2)));
	if (words)
		insn->op = word & IS_LOAD ? A64_LOAD : A64_STORE;
	if (words || (word & (IS_VECTOR | IS_LOAD)) == IS_LOAD) {
		insn->dst = not_sp(RD(word));
		insn->dst2 = not_sp(RT2(word));
	}
}

static void decode_single(u32 word, struct a64_insn *insn)
{
	unsigned int size = FIELD(word, 30, 2), opcode = FIELD(word, 22, 2);
	bool scaled = word & BIT(24), by_register = !scaled && word & BIT(21);
	bool atomic = by_register && !FIELD(word, 10, 2);

	if (scaled)
		insn->imm = FIELD(word, 10, 12) << size;
	else if (!by_register)
		set_address(insn, FIELD(word, 10, 2), SIGNED(word, 12, 9));
	/* The second is a prefetch. */
	if (word & IS_VECTOR || (size == 3 && opcode == 2 && !atomic))
		return;
	if (size == 3 && !by_register)
		insn->op = opcode ? A64_LOAD : A64_STORE;
	if (opcode || atomic || insn->op == A64_STORE)
		insn->dst = not_sp(RD(word));
}

static void decode_memory(u32 word, struct a64_insn *insn)
{
	insn->src = RN(word);
	if (IS(word, 0x38000000, 0x28000000)) {
		decode_pair(word, insn);
	} else if (IS(word, 0x38000000, 0x38000000)) {
		decode_single(word, insn);
	} else if (IS(word, 0xbe800000, 0x0c800000)) {		/* LD1 to ST4, post-indexed */
		insn->dst = RN(word);
	} else if (IS(word, 0x3f000000, 0x08000000)) {		/* exclusive and ordered */
		insn->dst = not_sp(word & IS_LOAD ? RD(word) : RM(word));
	} else if (IS(word, 0x3f000000, 0x18000000)) {		/* LDR of a literal */
		insn->dst = not_sp(RD(word));
	}
}

static void decode_control(u32 word, struct a64_insn *insn)
{
	if (IS(word, 0x7c000000, 0x14000000)) {			/* B, BL */
		insn->op = word & BIT(31) ? A64_CALL : A64_JUMP;
		insn->imm = SIGNED(word, 0, 26) * A64_SIZE;
	} else if (IS(word, 0xff000000, 0x54000000) || IS(word, 0x7e000000, 0x34000000)) {
		insn->op = A64_BRANCH;				/* B.cond, CBZ, CBNZ */
		insn->imm = SIGNED(word, 5, 19) * A64_SIZE;
	} else if (IS(word, 0x7e000000, 0x36000000)) {		/* TBZ, TBNZ */
		insn->op = A64_BRANCH;
		insn->imm = SIGNED(word, 5, 14) * A64_SIZE;
	} else if (IS(word, 0xfe000000, 0xd6000000)) {		/* BR, BLR, RET, ERET */
		static const u8 ops[] = { A64_JUMP_REG, A64_CALL, A64_RETURN, A64_TRAP };

		insn->op = word & BIT(23) ? A64_TRAP : ops[FIELD(word, 21, 2)];
		/* RETAA and RETAB name no register. */
		insn->src = insn->op == A64_RETURN && word & BIT(11) ? SYSPROF_A64_LR :
								       not_sp(RN(word));
	} else if (IS(word, 0xffe0001f, 0xd4000001)) {		/* SVC */
		insn->op = A64_SYSCALL;
	} else if (IS(word, 0xff80001f, 0xd4000000)) {		/* BRK, HLT */
		insn->op = A64_TRAP;
	} else if (IS(word, 0xfff00000, 0xd5300000)) {		/* MRS */
		insn->dst = not_sp(RD(word));
	}
}

void sysprof_a64_decode(u32 word, struct a64_insn *insn)
{
	*insn = (struct a64_insn){ .dst = A64_NONE, .dst2 = A64_NONE, .src = A64_NONE };
	if (IS(word, 0x1c000000, 0x10000000))
		decode_immediate(word, insn);
	else if (IS(word, 0x0a000000, 0x08000000))
		decode_memory(word, insn);
	else if (IS(word, 0x0e000000, 0x0a000000))
		decode_register(word, insn);
	else if (IS(word, 0x1c000000, 0x14000000))
		decode_control(word, insn);
	else if (IS(word, 0xffa0f000, 0x04205000))		/* ADDVL, ADDPL */
		insn->dst = RD(word);
	else if (IS(word, 0xff20e000, 0x0420e000))
		insn->dst = not_sp(RD(word));			/* CNTB, INCB and the like */
	else if (IS(word, 0x9e000000, 0))			/* UDF */
		insn->op = A64_TRAP;
}

/* Reads an instruction, at the cost of one unit of the budget. They are always little-endian. */
bool sysprof_a64_word(struct a64_text *text, unsigned long addr, u32 *word)
{
	const u8 *bytes;

	text->exhausted |= !sysprof_spend(text->window.code, 1);
	bytes = text->exhausted ? NULL : sysprof_window_get(&text->window, addr, A64_SIZE);
	if (bytes)
		*word = get_unaligned_le32(bytes);
	return bytes;
}

bool sysprof_a64_read(struct a64_text *text, unsigned long addr, struct a64_insn *insn)
{
	u32 word;

	if (!sysprof_a64_word(text, addr, &word))
		return false;
	sysprof_a64_decode(word, insn);
	return true;
}
