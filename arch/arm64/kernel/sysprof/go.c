// SPDX-License-Identifier: GPL-2.0
/* Go saves the link register at the bottom of a frame, and the frame pointer below that. */
#include "decode.h"
#include "go.h"

static enum sysprof_go_op classify(const struct a64_insn *insn)
{
	switch (insn->op) {
	case A64_CALL:
		return SYSPROF_GO_CALL;
	case A64_RETURN:
	case A64_JUMP_REG:
		return SYSPROF_GO_RETURN;
	case A64_SYSCALL:
		return SYSPROF_GO_SYSCALL;
	case A64_LOAD:
		return SYSPROF_GO_LOAD;
	case A64_STORE:
		return SYSPROF_GO_STORE;
	}
	return insn->dst == SYSPROF_A64_SP && insn->src != SYSPROF_A64_SP ? SYSPROF_GO_SET_SP :
									    SYSPROF_GO_OTHER;
}

static bool decode_go(void *text, unsigned long addr, struct sysprof_go_insn *go)
{
	struct a64_insn insn;

	if (!sysprof_a64_read(text, addr, &insn))
		return false;
	*go = (struct sysprof_go_insn) {
		.off = insn.imm, .op = classify(&insn), .len = A64_SIZE, .reg = insn.dst,
		.base = insn.src,
	};
	return true;
}

const struct sysprof_go_abi sysprof_go_abi = {
	.decode		= decode_go,
	.sp		= SYSPROF_A64_SP,
	.g		= SYSPROF_A64_G,
	.g_base		= SYSPROF_BASE_FP1,
	.frame_pointer	= true,
	.link		= SYSPROF_A64_LR,
	.link_copy	= 3,
	.link_words	= 2,
	.m		= A64_NONE,
};
