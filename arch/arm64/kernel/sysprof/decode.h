/* SPDX-License-Identifier: GPL-2.0 */
/* What an A64 instruction does to the flow of control, and to the general registers. */
#ifndef _SYSPROF_A64_DECODE_H
#define _SYSPROF_A64_DECODE_H

#include <linux/sysprof_window.h>

#include <asm/sysprof_abi.h>

#define A64_SIZE	4

/* The zero register, which shares its number with the stack pointer; or no register. */
#define A64_NONE	32

/**
 * enum a64_op - the kinds of instruction
 * @A64_OTHER: sets @dst and @dst2 to something that is not followed
 * @A64_CONST: @dst = @imm
 * @A64_ADD: @dst = @src + @imm
 * @A64_ADD_REG: @dst = @src + @imm * @dst2, which is only read
 * @A64_LOAD: @dst and @dst2 are the words at @src + @imm
 * @A64_STORE: the reverse
 * @A64_JUMP: goes @imm bytes on
 * @A64_BRANCH: may do so
 * @A64_CALL: sets the link register
 * @A64_JUMP_REG: goes to @src
 * @A64_RETURN: likewise
 * @A64_SYSCALL: enters the kernel
 * @A64_TRAP: does not go on
 */
enum a64_op {
	A64_OTHER,
	A64_CONST,
	A64_ADD,
	A64_ADD_REG,
	A64_LOAD,
	A64_STORE,
	A64_JUMP,
	A64_BRANCH,
	A64_CALL,
	A64_JUMP_REG,
	A64_RETURN,
	A64_SYSCALL,
	A64_TRAP,
};

/**
 * struct a64_insn - an instruction
 * @imm: see @op
 * @writeback: what an access to memory then adds to @src, whatever @op is
 * @op: an &enum a64_op
 * @dst: see @op
 * @dst2: likewise
 * @src: likewise
 */
struct a64_insn {
	s32	imm;
	s32	writeback;
	u8	op;
	u8	dst;
	u8	dst2;
	u8	src;
};

/**
 * struct a64_text - code that is being read
 * @window: its bytes
 * @exhausted: the sample's budget has run out
 */
struct a64_text {
	struct sysprof_window	window;
	bool			exhausted;
};

void sysprof_a64_decode(u32 word, struct a64_insn *insn);
bool sysprof_a64_word(struct a64_text *text, unsigned long addr, u32 *word);
bool sysprof_a64_read(struct a64_text *text, unsigned long addr, struct a64_insn *insn);

static inline bool a64_names(const struct a64_insn *insn, unsigned int reg)
{
	return insn->dst == reg || insn->dst2 == reg;
}

static inline bool a64_ends_block(const struct a64_insn *insn)
{
	return insn->op >= A64_JUMP && insn->op != A64_BRANCH && insn->op != A64_SYSCALL;
}

static inline bool a64_moves_sp(const struct a64_insn *insn)
{
	return insn->dst == SYSPROF_A64_SP || (insn->src == SYSPROF_A64_SP && insn->writeback);
}

/* Compilers and linkers make tail calls through these two, and keep switches to others. */
static inline bool a64_is_tail_call(const struct a64_insn *insn)
{
	return insn->op == A64_JUMP_REG && (insn->src == 16 || insn->src == 17);
}

#endif /* _SYSPROF_A64_DECODE_H */
