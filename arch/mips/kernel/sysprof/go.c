// SPDX-License-Identifier: GPL-2.0
/*
 * Go keeps no C convention on MIPS: it saves ra at the bottom of a frame, aligns
 * the stack to one word, and keeps the running goroutine in s8.
 */
#include "go.h"
#include "values.h"

#define R_V1	3

static void classify_data(const struct insn *insn, struct sysprof_go_insn *go)
{
	const struct op *op = insn->nr_ops ? insn->ops : NULL;

	if (sysprof_written_regs(insn) & BIT(R_SP)) {
		/* Anything but a change of the frame's size, which may take two instructions. */
		if (!op || op->src != R_SP || op->kind == OP_LOAD)
			go->op = SYSPROF_GO_SET_SP;
	} else if (op && (op->kind == OP_LOAD || op->kind == OP_STORE)) {
		go->op = op->kind == OP_LOAD ? SYSPROF_GO_LOAD : SYSPROF_GO_STORE;
		go->reg = op->dst;
		go->base = op->src;
		go->off = op->imm;
	}
}

static bool decode_go(void *scan, unsigned long addr, struct sysprof_go_insn *go)
{
	struct insn insn;

	if (!sysprof_decode(scan, addr, &insn))
		return false;
	*go = (struct sysprof_go_insn){ .len = insn.len };
	if (insn.flow == FLOW_CALL)
		go->op = SYSPROF_GO_CALL;
	else if (insn.flow == FLOW_JUMP_REG)
		go->op = SYSPROF_GO_RETURN;
	else if (insn.flow == FLOW_SYSCALL)
		go->op = SYSPROF_GO_SYSCALL;
	else
		classify_data(&insn, go);
	return true;
}

const struct sysprof_go_abi sysprof_go_abi = {
	.decode		= decode_go,
	.sp		= R_SP,
	.g		= R_S8,
	.g_base		= SYSPROF_BASE_FP0,
	.link		= R_RA,
	.link_copy	= R_V1,
	.link_words	= 1,
	.m		= R_S1,
};
