// SPDX-License-Identifier: GPL-2.0
/* On x86-64, Go has frame pointers, and keeps the running goroutine in r14. */
#include <linux/kernel.h>
#include <linux/sysprof_go.h>

#include <asm/sysprof_abi.h>

#include "decode.h"
#include "go.h"

struct go_reader {
	struct sysprof_window	window;
	bool			exhausted;
};

static enum sysprof_go_op classify(const struct op *op)
{
	switch (op->code) {
	case OP_CALL:
		return SYSPROF_GO_CALL;
	case OP_GROUP5:
		return op->select == GROUP5_CALL ? SYSPROF_GO_CALL : SYSPROF_GO_OTHER;
	case OP_RET:
		return SYSPROF_GO_RETURN;
	case OP_SYSCALL:
		return SYSPROF_GO_SYSCALL;
	case OP_ALU_IMM:
	case OP_ALU_IMM8:
		return op->rm == REG_SP && op->select == ALU_AND ? SYSPROF_GO_SET_SP :
								   SYSPROF_GO_OTHER;
	case OP_LOAD:
		if (op->reg == REG_SP)
			return SYSPROF_GO_SET_SP;
		return op->base == REG_NONE ? SYSPROF_GO_OTHER : SYSPROF_GO_LOAD;
	case OP_STORE:
	case OP_STORE_IMM:
		if (op->rm == REG_SP)
			return SYSPROF_GO_SET_SP;
		return op->base == REG_NONE ? SYSPROF_GO_OTHER : SYSPROF_GO_STORE;
	}
	return SYSPROF_GO_OTHER;
}

static bool decode_go(void *data, unsigned long addr, struct sysprof_go_insn *insn)
{
	struct go_reader *reader = data;
	struct op op;

	reader->exhausted |= !sysprof_spend(reader->window.code, 1);
	if (reader->exhausted || !sysprof_decode(&reader->window, addr, &op))
		return false;
	*insn = (struct sysprof_go_insn) {
		.off = op.disp, .op = classify(&op), .len = op.len, .reg = op.reg, .base = op.base,
	};
	return true;
}

static const struct sysprof_go_abi abi_32 = {
	.decode		= decode_go,
	.sp		= REG_SP,
	.g		= REG_NONE,
	.g_base		= SYSPROF_BASE_UNKNOWN,
};

static const struct sysprof_go_abi abi_64 = {
	.decode		= decode_go,
	.sp		= REG_SP,
	.g		= REG_R14,
	.g_base		= SYSPROF_BASE_REG + REG_R14,
	.frame_pointer	= true,
};

/* Before Go 1.21, a prologue lowers sp first, and saves bp with the next instruction. */
static void allow_for_prologue(struct go_reader *reader, unsigned long pc,
			       struct sysprof_rule *rule, struct sysprof_span *span)
{
	struct sysprof_go_insn insn;

	if (pc > span->first) {
		span->first++;
	} else if (decode_go(reader, pc, &insn) && insn.op == SYSPROF_GO_STORE &&
		   insn.reg == REG_BP && insn.base == REG_SP &&
		   insn.off == rule->cfa_off + rule->fp_off[SYSPROF_X86_BP]) {
		rule->fp[SYSPROF_X86_BP] = SYSPROF_BASE_FP0;
		rule->fp_off[SYSPROF_X86_BP] = 0;
		span->last = pc;
	}
}

bool sysprof_x86_go_rule(struct sysprof_code *code, const struct sysprof_tables *tables,
			 unsigned long pc, bool interrupted, struct sysprof_rule *rule,
			 struct sysprof_span *span, enum sysprof_stop *stop)
{
	struct go_reader reader;

	reader.exhausted = false;
	sysprof_window_init(&reader.window, code, code->start, code->end);
	if (!sysprof_go_rule(code, tables, code->word == 4 ? &abi_32 : &abi_64, &reader, pc,
			     interrupted, rule, span, stop))
		return false;
	if (!*stop && !rule->flags && interrupted && rule->fp_off[SYSPROF_X86_BP])
		allow_for_prologue(&reader, pc, rule, span);

	if (reader.window.failed)
		*stop = SYSPROF_UNREADABLE;
	else if (reader.exhausted)
		*stop = SYSPROF_BUDGET;
	return true;
}
