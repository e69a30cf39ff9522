// SPDX-License-Identifier: GPL-2.0
/*
 * For code that never returns: finds the nearest prologue before it, and runs
 * that. A function that makes calls has one frame from its prologue on, however
 * many epilogues lie in between.
 */
#include "backward.h"
#include "mips16e.h"

/* In bytes. Interpreters' main loops are the longest functions. */
#define MAX_FUNCTION	(128 * 1024)
/* From where a prologue makes the frame to where it saves ra, and from there to its end. */
#define MAX_PROLOGUE	256
/* How far into a function gp is worked out. */
#define GP_SETUP	64
#define MAX_LEAF	2048UL

static unsigned int step_at(unsigned long pc)
{
	return pc & 1 ? 2 : 4;
}

static bool makes_frame(const struct insn *insn)
{
	const struct op *op = insn->nr_ops ? &insn->ops[insn->nr_ops - 1] : NULL;

	return op && op->kind == OP_ADD_IMM && op->dst == R_SP && op->src == R_SP && op->imm < 0;
}

/* Is @pc the second half of a long MIPS16e instruction, as far as the first can tell? */
static bool is_second_half(struct scan *scan, unsigned long pc)
{
	u32 half;

	return pc & 1 && !scan->micromips && sysprof_scan_half(scan, pc - 2, &half) &&
	       sysprof_mips16e_is_long(half);
}

/* Is sp set from another register between here and the next function with a frame? */
static bool moves_sp_later(struct scan *scan, unsigned long pc)
{
	unsigned long end = pc + 2 * MAX_LEAF;
	struct insn insn;

	for (; pc < end && sysprof_decode(scan, pc, &insn) && !stores_reg(&insn, R_RA);
	     pc += insn.len)
		if (insn.nr_ops && insn.ops[0].dst == R_SP && insn.ops[0].src != R_SP)
			return true;
	return false;
}

/* Where a frame register holds the stack pointer for the rest of the function, or 0. */
static unsigned int sets_frame_reg(unsigned long pc, const struct insn *insn, struct scan *scan)
{
	const struct op *op = insn->ops;

	if (insn->nr_ops != 1 || op->src != R_SP)
		return 0;
	/* MIPS16e has few registers, so s1 is as likely to point at some variable. */
	if (pc & 1 && !scan->micromips)
		return op->kind == OP_ADD_IMM && op->dst == R_S1 && moves_sp_later(scan, pc) ?
		       R_S1 : 0;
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

	sysprof_values_start(values);
	prologue->frame_reg = R_SP;
	prologue->frame = values->regs[R_SP];
	prologue->reached = true;
	for (at = start; at < end && sysprof_decode(scan, at, &insn); at += insn.len) {
		struct value sp;

		sysprof_values_run(values, scan, at, &insn);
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
		if (insn.flow != FLOW_NEXT && insn.flow != FLOW_BRANCH &&
		    insn.flow != FLOW_SYSCALL) {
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

/* In a @leaf, ra stays in its register however far the prologue is from @pc. */
static bool try_prologue(struct scan *scan, unsigned long start, unsigned long pc,
			 bool interrupted, bool leaf, struct caller *caller)
{
	struct prologue prologue;
	unsigned int i;

	run_prologue(scan, start, pc, &prologue);
	caller->sp = make_value(VALUE_REG, prologue.frame_reg, -off_of(prologue.frame));
	caller->ra = locate(&prologue, R_RA);
	for (i = 0; i < SYSPROF_NR_FP; i++)
		caller->fp[i] = locate(&prologue, frame_reg(i));
	if (kind_of(caller->ra) == VALUE_SAVED)
		return off_of(caller->ra) < off_of(caller->sp);
	return is_known(caller->ra) && interrupted && (prologue.reached || leaf);
}

/* Position-independent code works out gp from the function's own address, early on. */
static bool computes_gp(struct scan *scan, unsigned long pc, const struct insn *insn)
{
	const struct op *op = insn->ops;
	struct insn before;
	unsigned int back;

	if (insn->nr_ops != 1 || op->kind != OP_ADD || op->src2 != R_T9 || op->dst != op->src)
		return false;
	for (back = 4; back <= GP_SETUP && sysprof_decode(scan, pc - back, &before); back += 4)
		if (before.nr_ops && before.ops[0].kind == OP_ADD_IMM &&
		    before.ops[0].src == R_ZERO && before.ops[0].dst == op->dst &&
		    !(u16)before.ops[0].imm)
			return true;
	return false;
}

/* Returns the start of the nearest prologue that saves ra, or 0. */
static unsigned long find_prologue(struct scan *scan, unsigned long pc, bool interrupted,
				   bool mid_prologue, struct caller *caller)
{
	unsigned long at = pc, saves_ra = mid_prologue ? pc : 0;
	unsigned long reach = mid_prologue ? MAX_PROLOGUE : MAX_FUNCTION;
	struct insn insn;

	while (pc - at < reach) {
		at -= step_at(pc);
		if (!sysprof_decode(scan, at, &insn))
			break;
		if (!insn.nr_ops || is_second_half(scan, at))
			continue;
		if (stores_reg(&insn, R_RA))
			saves_ra = at;
		if (saves_ra && saves_ra - at < MAX_PROLOGUE && makes_frame(&insn) &&
		    try_prologue(scan, at, pc, interrupted, false, caller))
			return at;
		if (computes_gp(scan, at, &insn))
			reach = min(reach, pc - at + (insn.ops[0].dst == R_GP && is_o32(scan) ?
						      GP_SETUP : 2 * MAX_PROLOGUE));
	}
	return 0;
}

static bool pops_frame(const struct insn *insn)
{
	return sysprof_written_regs(insn) & BIT(R_SP) && !makes_frame(insn);
}

/*
 * Reads on from @at, and returns where the function around @pc begins; 0 if that
 * was before @at. A function ends at a jump that none of its branches leads past.
 */
static unsigned long function_start(struct scan *scan, unsigned long at, unsigned long pc)
{
	unsigned long start = 0, reach = 0, called = 0;
	bool popped = false, ends = false;
	struct insn insn, slot;

	for (; at <= pc && sysprof_decode(scan, at, &insn); at += insn.len) {
		if ((ends && at > reach) || at == called)
			start = at;
		/* Under o32, that takes a function's first three instructions. */
		if (is_o32(scan) && computes_gp(scan, at, &insn) && insn.ops[0].dst == R_GP)
			start = at - 2 * 4;
		ends = insn.flow == FLOW_JUMP || insn.flow == FLOW_JUMP_REG;
		popped |= pops_frame(&insn);
		if (insn.slot && at < pc && sysprof_decode(scan, at + insn.len, &slot)) {
			popped |= pops_frame(&slot);
			insn.len += slot.len;
		}

		if (insn.flow == FLOW_CALL && insn.target > at && insn.target <= pc)
			called = max(called, insn.target);
		else if (insn.flow == FLOW_JUMP_REG && insn.reg != R_RA && insn.reg != R_T9)
			reach = max(reach, at + MAX_PROLOGUE);
		else if (insn.flow == FLOW_BRANCH ||
			 (insn.flow == FLOW_JUMP && !popped && insn.target < pc + MAX_PROLOGUE))
			reach = max(reach, insn.target);
		popped &= !ends;
	}
	return start;
}

bool sysprof_scan_backward(struct scan *scan, unsigned long pc, bool interrupted,
			   enum found ahead, struct caller *caller)
{
	unsigned long from = find_prologue(scan, pc, interrupted, ahead == FOUND_MID_PROLOGUE,
					   caller);
	unsigned long room = ALIGN_DOWN(pc - scan->code->start, 4), start;

	if (ahead != FOUND_NOTHING)
		return from;
	/* Code that neither returns nor calls may be a leaf, and that prologue another's. */
	start = function_start(scan, from ?: pc - min(room, MAX_LEAF), pc);
	if (start > from)
		return try_prologue(scan, start, pc, interrupted, true, caller);
	return from;
}
