// SPDX-License-Identifier: GPL-2.0
/*
 * Most instructions on the way to a return only compute, and the search need know
 * no more of them than the register that they spoil. Telling that from the opcode
 * is several times cheaper than decoding and running them. Whatever could matter
 * is left to the decoder. Only the standard encoding is skimmed.
 */
#include <asm/byteorder.h>

#include "skim.h"

/* This many skimmed instructions cost about as much as one that is decoded and run. */
#define SKIMMED_PER_UNIT	4

/* The registers that frames and return addresses are made of. */
#define TRACKED	(BIT(R_SP) | BIT(R_S8) | BIT(R_S1) | BIT(R_RA) | BIT(R_T7))

enum skim_class {
	DECODE,
	NO_EFFECT,
	SETS_RT,
	SETS_RD,
	LOAD,
	STORE,
	FROM_RS,	/* rt from rs and a constant */
	FROM_RT,	/* rd from rt and a constant */
	ADD,
	COMBINE,	/* rd from rs and rt in another way */
	/* Under o32 it is no instruction, and ends the path. */
	WIDE = 0x80
};

static const u8 by_opcode[64] = {
	[addiu_op] = FROM_RS, [ori_op] = FROM_RS, [daddiu_op] = WIDE | FROM_RS,
	[slti_op ... andi_op] = SETS_RT, [xori_op] = SETS_RT,
	[lb_op ... lwl_op] = SETS_RT, [lbu_op ... lwr_op] = SETS_RT,
	[lw_op] = LOAD, [ld_op] = WIDE | LOAD,
	[sb_op ... swl_op] = NO_EFFECT, [swr_op] = NO_EFFECT,
	[sw_op] = STORE, [sd_op] = WIDE | STORE,
	[lwc1_op] = NO_EFFECT, [ldc1_op] = NO_EFFECT, [swc1_op] = NO_EFFECT, [sdc1_op] = NO_EFFECT,
};

static const u8 by_function[64] = {
	[sll_op] = FROM_RT, [dsll_op] = WIDE | FROM_RT,
	[srl_op ... sllv_op] = SETS_RD, [srlv_op ... srav_op] = SETS_RD,
	[movz_op ... movn_op] = SETS_RD, [mfhi_op ... mtlo_op] = SETS_RD,
	[mult_op ... divu_op] = SETS_RD,
	[and_op] = SETS_RD, [xor_op ... nor_op] = SETS_RD, [slt_op ... sltu_op] = SETS_RD,
	[addu_op] = ADD, [daddu_op] = WIDE | ADD,
	[or_op] = COMBINE, [subu_op] = COMBINE, [dsubu_op] = WIDE | COMBINE,
};

static __always_inline bool derives_from(struct value value, u32 regs)
{
	return kind_of(value) == VALUE_REG && BIT(reg_of(value)) & regs;
}

/* A constant matters too, since it may be the size of a large frame. */
static __always_inline bool matters(struct value value)
{
	return derives_from(value, TRACKED | BIT(R_ZERO));
}

/* Returns false, with nothing changed, if the instruction must be decoded. */
static __always_inline bool skim_one(struct values *values, u32 word, u8 ignore)
{
	unsigned int rs = field(word, 25, 21), rt = field(word, 20, 16), dst = field(word, 15, 11);
	unsigned int opcode = field(word, 31, 26);
	u8 class = opcode == spec_op ? by_function[field(word, 5, 0)] : by_opcode[opcode];
	struct value result = UNKNOWN;

	class &= ~ignore;
	switch (class) {
	case NO_EFFECT:
		return true;
	case STORE:
		return !(BIT(rt) & TRACKED) && !derives_from(values->regs[rt], TRACKED) &&
		       !is_known(values->stores[0].addr);
	case LOAD:
		if (rs == R_SP && rt == R_T9)
			return false;
		fallthrough;
	case SETS_RT:
		dst = rt;
		break;
	case SETS_RD:
		break;
	case FROM_RS:
		if (matters(values->regs[rs]) || !field(word, 15, 0))
			return false;
		dst = rt;
		break;
	case FROM_RT:
		if (dst != R_ZERO && matters(values->regs[rt]))
			return false;
		break;
	case ADD:
	case COMBINE:
		if (rt == R_ZERO)
			result = values->regs[rs];
		else if (matters(values->regs[rs]) || matters(values->regs[rt]))
			return false;
		else if (class == ADD)
			result = (struct value){ VALUE_SUM };
		break;
	default:
		return false;
	}
	if (BIT(dst) & TRACKED)
		return false;
	if (dst != R_ZERO)
		values_set(values, dst, result);
	return true;
}

/**
 * sysprof_skim - run instructions for as long as they leave the frame alone
 * @scan: the code; only what is in its window is skimmed
 * @values: the path's state
 * @pc: the first instruction
 * @max: how many to run at most
 *
 * Return: How many were run; each is 4 bytes long.
 */
unsigned int sysprof_skim(struct scan *scan, struct values *values, unsigned long pc,
			  unsigned int max)
{
	const struct sysprof_window *window = &scan->window;
	bool big = scan->code->abi & SYSPROF_ABI_BIG_ENDIAN;
	u8 ignore = is_o32(scan) ? 0 : WIDE;
	const u32 *words;
	unsigned int nr;

	if (!IS_ALIGNED(pc, sizeof(u32)) || !sysprof_window_holds(window, pc, sizeof(u32)))
		return 0;
	words = (const u32 *)sysprof_window_at(window, pc);
	max = min_t(unsigned long, max, (window->start + window->filled - pc) / sizeof(u32));
	for (nr = 0; nr < max; nr++) {
		const void *word = words + nr;

		if (!skim_one(values, big ? be32_to_cpup(word) : le32_to_cpup(word), ignore))
			break;
	}
	/* If the budget is gone, the next instruction that is decoded will say so. */
	sysprof_spend(scan->code, (nr + SKIMMED_PER_UNIT / 2) / SKIMMED_PER_UNIT);
	return nr;
}
