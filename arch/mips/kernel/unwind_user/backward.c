// SPDX-License-Identifier: GPL-2.0
/*
 * For code that never returns: finds the nearest prologue before it, and runs
 * that. A function that makes calls has one frame from its prologue on, however
 * many epilogues lie in between.
 */
#include "finder.h"

/* In bytes. Interpreters' main loops are the longest functions. */
#define MAX_FUNCTION	(128 * 1024)
/* From where a prologue makes the frame to where it saves ra, and from there to its end. */
#define MAX_PROLOGUE	256

static unsigned int step_at(unsigned long pc)
{
	return pc & 1 ? 2 : 4;
}

static bool makes_frame(const struct insn *insn)
{
	const struct op *op = &insn->ops[insn->nr_ops - 1];

	return insn->nr_ops && op->kind == OP_ADD_IMM && op->dst == R_SP && op->src == R_SP &&
	       op->imm < 0;
}

/* Is @pc the second half of a long MIPS16e instruction, as far as the first can tell? */
static bool is_second_half(struct scan *scan, unsigned long pc)
{
	u32 half;

	return pc & 1 && !scan->micromips && scan_half(scan, pc - 2, &half) && mips16e_is_long(half);
}

/* Where a frame register holds the stack pointer for the rest of the function, or 0. */
static unsigned int sets_frame_reg(unsigned long pc, const struct insn *insn,
				   const struct scan *scan)
{
	const struct op *op = insn->ops;

	if (insn->nr_ops != 1 || op->src != R_SP)
		return 0;
	if (pc & 1 && !scan->micromips)
		return op->kind == OP_ADD_IMM && op->dst == R_S1 ? R_S1 : 0;
	return op->dst == R_S8 && (op->kind == OP_ADD ? op->src2 == R_ZERO :
				   op->kind == OP_ADD_IMM && !op->imm) ? R_S8 : 0;
}

/**
 * struct prologue - what a prologue has done
 * @values: in terms of the registers at its start, when sp was the caller's
 * @frame_reg: the register that the frame hangs on
 * @frame: the value of that
 * @reached: it ran all the way to the address in question
 */
struct prologue {
	struct values	values;
	unsigned int	frame_reg;
	struct value	frame;
	bool		reached;
};

static bool find_store(const struct values *values, unsigned int reg, struct value *addr)
{
	const struct store *store;

	for (store = values->stores; store < values->stores + MAX_STORES; store++) {
		if (is_based_on(store->addr, R_SP) && same_value(store->value, initial(reg))) {
			*addr = store->addr;
			return true;
		}
	}
	return false;
}

/* Runs from @start up to @pc, a jump, a call or an epilogue, past any conditional branch. */
static void run_prologue(struct scan *scan, unsigned long start, unsigned long pc,
			 struct prologue *prologue)
{
	struct values *values = &prologue->values;
	unsigned long at, end = min(pc, start + 2 * MAX_PROLOGUE);
	struct insn insn;
	unsigned int reg;

	values_start(values);
	prologue->frame_reg = R_SP;
	prologue->frame = values->regs[R_SP];
	prologue->reached = true;
	for (at = start; at < end && scan_decode(scan, at, &insn); at += insn.len) {
		struct value sp;

		values_run(values, scan, at, &insn);
		sp = values->regs[R_SP];
		if (prologue->frame_reg == R_SP) {
			if (!is_based_on(sp, R_SP) || off_of(sp) > off_of(prologue->frame))
				break;
			prologue->frame = sp;
			reg = sets_frame_reg(at, &insn, scan);
			if (reg) {
				prologue->frame_reg = reg;
				prologue->frame = values->regs[reg];
			}
		}
		if (insn.flow != FLOW_NEXT && insn.flow != FLOW_BRANCH && insn.flow != FLOW_SYSCALL) {
			prologue->reached = false;
			end = min(end, at + insn.len + (insn.slot ? 1 : 0));
		}
	}
	prologue->reached &= at == pc;
}

/* Where the value that @reg had at the prologue's start is now. */
static struct value locate(const struct prologue *prologue, unsigned int reg)
{
	struct value addr;

	if (find_store(&prologue->values, reg, &addr))
		return make_value(VALUE_SAVED, prologue->frame_reg,
				  off_of(addr) - off_of(prologue->frame));
	return same_value(prologue->values.regs[reg], initial(reg)) ? initial(reg) : UNKNOWN;
}

static bool try_prologue(struct scan *scan, unsigned long start, unsigned long pc,
			 bool interrupted, struct caller *caller)
{
	struct prologue prologue;
	unsigned int i;

	run_prologue(scan, start, pc, &prologue);
	caller->sp = make_value(VALUE_REG, prologue.frame_reg, -off_of(prologue.frame));
	caller->ra = locate(&prologue, R_RA);
	for (i = 0; i < UNWIND_NR_FP; i++)
		caller->fp[i] = locate(&prologue, frame_regs[i]);
	if (kind_of(caller->ra) == VALUE_SAVED)
		return off_of(caller->ra) < off_of(caller->sp);
	return is_known(caller->ra) && interrupted && prologue.reached;
}

/* Position-independent code begins a function by working out gp from its own address. */
static bool begins_function(const struct insn *insn)
{
	const struct op *op = insn->ops;

	return insn->nr_ops == 1 && op->kind == OP_ADD && op->src2 == R_T9 && op->dst == op->src &&
	       op->dst == R_GP;
}

bool scan_backward(struct scan *scan, unsigned long pc, bool interrupted, bool mid_prologue,
		   struct caller *caller)
{
	unsigned long at = pc, saves_ra = mid_prologue ? pc : 0;
	unsigned int step = step_at(pc);
	struct insn insn;

	while (pc - at < (mid_prologue ? MAX_PROLOGUE : MAX_FUNCTION)) {
		at -= step;
		if (!scan_decode(scan, at, &insn))
			return false;
		if (!insn.nr_ops || is_second_half(scan, at))
			continue;
		if (stores_reg(&insn, R_RA))
			saves_ra = at;
		if (saves_ra && saves_ra - at < MAX_PROLOGUE) {
			if (makes_frame(&insn) && try_prologue(scan, at, pc, interrupted, caller))
				return true;
		} else if (scan->code->word == 4 && begins_function(&insn) &&
			   (scan->code->abi & UNWIND_ABI_MASK) == UNWIND_ABI_O32) {
			return false;
		}
	}
	return false;
}
