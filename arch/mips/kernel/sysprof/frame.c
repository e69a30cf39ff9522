// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the rule that steps out of a MIPS frame, mostly from the code alone.
 *
 * Go's code has a table, which decides. Elsewhere a return address must follow a
 * call, and then these are tried in turn:
 *
 *  1. following the code to its return, which answers nearly everywhere;
 *  2. the same from a few instructions earlier, which gets around a jump table
 *     by way of its bounds check;
 *  3. the roots of programs and of coroutines;
 *  4. following the code past an indirect jump, as in a threaded interpreter;
 *  5. the nearest prologue before it, for code that never returns; or if that
 *     makes no calls either, the start of its function.
 *
 * Nothing here keeps state or touches memory except through code->read.
 * Documentation/trace/sysprof-unwinding.rst has the figures and the limits.
 */
#include <linux/sysprof_unwind.h>

#include "backward.h"
#include "forward.h"
#include "go.h"
#include "idioms.h"

/* How far back a bounds check lies from its jump, in bytes. */
#define MAX_STEP_BACK	48UL
#define MAX_TRIES	4U
/* Read from a wrong start, compressed code falls into step within this many bytes. */
#define RUN_UP		32
/* Rules are cached for blocks of this many bytes. */
#define SPAN_BLOCK	64
#define MAX_CALL_SIZE	8
/* What a search takes beside decoding, in units of the budget. */
#define SEARCH_COST	12

static bool follows_call(struct scan *scan, unsigned long pc)
{
	unsigned int step = pc & 1 ? 2 : 4, back;
	struct insn insn;

	for (back = MAX_CALL_SIZE; back; back -= step)
		if (sysprof_decode(scan, pc - back, &insn) && insn.flow == FLOW_CALL &&
		    insn.len + insn.slot == back)
			return true;
	return false;
}

/* Does the frame look the same before and after it? @regs are those that matter. */
static bool is_neutral(const struct insn *insn, u32 regs)
{
	const struct op *op;

	if ((insn->flow != FLOW_NEXT && insn->flow != FLOW_BRANCH) || insn->likely ||
	    sysprof_written_regs(insn) & regs)
		return false;
	for (op = insn->ops; op < insn->ops + insn->nr_ops; op++)
		if (op->kind == OP_STORE && BIT(op->dst) & (BIT(R_RA) | BIT(R_S8) | BIT(R_S1) |
							    BIT(R_T7)))
			return false;
	return true;
}

static u32 regs_used(const struct caller *caller)
{
	return BIT(R_SP) | BIT(reg_of(caller->sp)) | BIT(reg_of(caller->ra)) |
	       BIT(reg_of(caller->fp[0])) | BIT(reg_of(caller->fp[1]));
}

/* Only a branch opens a new path, and only a constant explains a large frame. */
static bool is_worth_a_try(const struct insn *insn)
{
	return insn->flow == FLOW_BRANCH ||
	       (insn->nr_ops && insn->ops[0].kind != OP_STORE && insn->ops[0].src == R_ZERO);
}

static bool scan_from_earlier(struct scan *scan, unsigned long pc, struct caller *caller)
{
	unsigned long at = pc - min(MAX_STEP_BACK + RUN_UP, (pc - scan->code->start) & ~3UL);
	struct {
		unsigned long	from;
		u32		written;
	} tries[MAX_TRIES] = {};
	struct caller found;
	unsigned int i, nr = 0;
	struct insn insn;

	for (; at < pc && sysprof_decode(scan, at, &insn); at += insn.len) {
		if (!is_neutral(&insn, BIT(R_SP)))
			nr = 0;
		else if (pc - at <= MAX_STEP_BACK && is_worth_a_try(&insn))
			tries[nr++ % MAX_TRIES] = (typeof(*tries)){ at, 0 };
		for (i = 0; i < MAX_TRIES; i++)
			tries[i].written |= sysprof_written_regs(&insn);
	}
	for (i = 1; at == pc && i <= min(nr, MAX_TRIES); i++) {
		typeof(*tries) *try = &tries[(nr - i) % MAX_TRIES];

		if (sysprof_scan_forward(scan, try->from, true, false, &found) == FOUND_RETURN &&
		    !(try->written & regs_used(&found))) {
			*caller = found;
			return true;
		}
	}
	return false;
}

static enum sysprof_stop find_caller(struct scan *scan, unsigned long entry, unsigned long pc,
				     bool interrupted, struct caller *caller)
{
	enum found found = sysprof_scan_forward(scan, pc, interrupted, false, caller), guess;
	struct caller earlier;

	if (found == FOUND_RETURN)
		return SYSPROF_OK;
	/* A path that could not be followed might have led to a return. */
	if (scan->stop)
		return scan->stop;
	if (interrupted && scan_from_earlier(scan, pc, caller))
		return SYSPROF_OK;
	if (sysprof_is_program_start(scan, entry, pc - !interrupted) ||
	    sysprof_follows_context_end(scan, pc))
		return scan->stop == SYSPROF_BUDGET ? SYSPROF_BUDGET : SYSPROF_ROOT;
	if (found == FOUND_TAIL_CALL ||
	    (found == FOUND_MID_PROLOGUE &&
	     sysprof_scan_backward(scan, pc, interrupted, found, caller)))
		return scan->stop;

	guess = sysprof_scan_forward(scan, pc, interrupted, true, caller);
	if (guess == FOUND_PAST_TABLE)
		return scan->stop;
	found = !interrupted || found == FOUND_CALL || guess == FOUND_CALL ? FOUND_CALL :
									     FOUND_NOTHING;
	if (sysprof_scan_backward(scan, pc, interrupted, found, &earlier))
		*caller = earlier;
	else if (guess != FOUND_BARE_PAST_TABLE)
		return scan->stop ?: SYSPROF_NO_RULE;
	return scan->stop;
}

static void value_to_rule(struct value value, struct value sp, u8 *how, s32 *off)
{
	*how = is_known(value) ? base_of_reg(reg_of(value)) : SYSPROF_BASE_UNKNOWN;
	*off = off_of(value);
	if (kind_of(value) != VALUE_SAVED)
		return;
	if (reg_of(value) == reg_of(sp)) {
		*how = SYSPROF_BASE_CFA;
		*off -= off_of(sp);
	}
	/* Only the frame is sure to be readable. */
	*how = *how >= SYSPROF_BASE_UNKNOWN ? SYSPROF_BASE_UNKNOWN : *how | SYSPROF_LOAD;
}

/*
 * The instructions around an interrupted one mostly leave its rule true. The
 * span may take in a delay slot, where no interrupt is ever reported. It ends
 * at a system call, after which a clone's child has another rule.
 *
 * A function with a frame may reload ra for one arm of a branch alone. Other paths,
 * which have not, can then join the other arm.
 */
static void widen_span(struct scan *scan, unsigned long pc, const struct caller *caller,
		       struct sysprof_span *span)
{
	bool reloaded = kind_of(caller->ra) == VALUE_REG && !same_value(caller->sp, initial(R_SP));
	unsigned long block = ALIGN_DOWN(pc, SPAN_BLOCK), at;
	u32 regs = regs_used(caller);
	struct insn insn;

	for (at = pc; at < block + SPAN_BLOCK && sysprof_decode(scan, at, &insn);
	     at += insn.len) {
		span->last = at;
		if (!is_neutral(&insn, regs) || (reloaded && insn.flow == FLOW_BRANCH))
			break;
	}
	/* Compressed code cannot be read backward. */
	for (at = pc; !(pc & 1) && at > block; at -= 4) {
		if (!sysprof_decode(scan, at - 4, &insn) || !is_neutral(&insn, regs))
			break;
		span->first = at - 4;
	}
}

enum sysprof_stop sysprof_find_rule(struct sysprof_code *code,
				    const struct sysprof_tables *tables,
				    unsigned long pc, bool interrupted,
				    struct sysprof_rule *rule,
				    struct sysprof_span *span)
{
	bool standard = !(pc & 1);
	struct sysprof_span no_span;
	struct caller caller;
	enum sysprof_stop stop;
	struct scan scan;
	unsigned int i;

	if (!sysprof_spend(code, SEARCH_COST))
		return SYSPROF_BUDGET;
	scan_init(&scan, code);
	if (sysprof_go_rule(code, tables, &sysprof_go_abi, &scan, pc, interrupted, rule,
			    span ?: &no_span, &stop))
		return scan.stop ?: stop;
	if (standard && sysprof_is_signal_return(&scan, pc, interrupted, rule))
		return SYSPROF_OK;
	if (!interrupted && !follows_call(&scan, pc)) {
		stop = sysprof_is_context_end(&scan, pc) ? SYSPROF_ROOT : SYSPROF_BAD_ADDRESS;
		return scan.stop ?: stop;
	}
	if (standard && sysprof_is_thread_start(&scan, pc))
		return scan.stop == SYSPROF_BUDGET ? SYSPROF_BUDGET : SYSPROF_ROOT;
	/* What lies around the address does not matter to the search. */
	if (scan.stop == SYSPROF_UNREADABLE)
		scan.stop = SYSPROF_OK;
	stop = find_caller(&scan, tables->entry, pc, interrupted, &caller);
	if (stop)
		return stop;

	*rule = (struct sysprof_rule){
		.cfa = base_of_reg(reg_of(caller.sp)), .cfa_off = off_of(caller.sp),
	};
	value_to_rule(caller.ra, caller.sp, &rule->ra, &rule->ra_off);
	for (i = 0; i < SYSPROF_NR_FP; i++)
		value_to_rule(caller.fp[i], caller.sp, &rule->fp[i], &rule->fp_off[i]);
	if (interrupted && standard && sysprof_is_after_clone(&scan, pc))
		rule->flags = SYSPROF_RULE_CLONE;
	else if (interrupted && span)
		widen_span(&scan, pc, &caller, span);
	return SYSPROF_OK;
}
