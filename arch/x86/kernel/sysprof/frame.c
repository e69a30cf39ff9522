// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the rule that steps out of an x86 user frame.
 *
 * The program's own tables decide wherever they have an entry: Go's pclntab, or
 * .eh_frame. Even programs with tables have code without one: the C runtime's
 * start and end, and some assembly. There, and in programs with no tables, these
 * are tried in turn:
 *
 *  1. the few idioms that no analysis explains, such as signal trampolines;
 *  2. following the code to its return;
 *  3. the program's entry point, which is a root;
 *  4. following the code from the start of its function;
 *  5. the frame pointer, but only on evidence that this frame hangs on it. A
 *     chain that is followed on a guess drops callers and still looks whole.
 *
 * Generated code gets the second and the last.
 *
 * Nothing here keeps state or touches memory except through code->read.
 */
#include <linux/kernel.h>
#include <linux/sysprof_cfi.h>
#include <linux/sysprof_unwind.h>

#include <uapi/asm/sigcontext.h>

#include "go.h"
#include "idioms.h"
#include "prologue.h"
#include "scan.h"

/* Vector code with no table runs straight for some thousands of instructions. */
#define FILE_STEPS	4096

static const struct sysprof_cfi_abi abi_32 = {
	.fp		= { 5, 3 },
	.sp		= 4,
	.ip		= 8,
	.context_sp	= offsetof(struct sigcontext_32, sp),
	.scratch	= GENMASK(2, 0),		/* ax, cx, dx */
};

static const struct sysprof_cfi_abi abi_64 = {
	.fp		= { 6, 3 },
	.sp		= 7,
	.ip		= 16,
	.context_sp	= offsetof(struct sigcontext_64, sp),
	.stale_epilogues = true,
	.scratch	= GENMASK(2, 0) | GENMASK(5, 4) | GENMASK(11, 8), /* and si, di, r8-r11 */
};

static bool is_final(enum sysprof_scan found)
{
	return found == SCAN_RULE || found == SCAN_UNREADABLE || found == SCAN_BUDGET;
}

static enum sysprof_stop to_stop(enum sysprof_scan found)
{
	switch (found) {
	case SCAN_RULE:
		return SYSPROF_OK;
	case SCAN_UNREADABLE:
		return SYSPROF_UNREADABLE;
	case SCAN_BUDGET:
		return SYSPROF_BUDGET;
	default:
		return SYSPROF_NO_RULE;
	}
}

/*
 * @ahead is what the code after @pc has shown. A prologue that sets bp up is no
 * evidence by itself, since it may be that of a neighbour, and this code a leaf.
 * It is if the code here uses bp or makes a call, or if the prologue leads here.
 */
static enum sysprof_stop from_frame_pointer(struct sysprof_code *code, unsigned long pc,
					    enum sysprof_scan ahead, struct sysprof_rule *rule)
{
	enum sysprof_scan behind;
	unsigned long prologue;

	if (is_final(ahead) || ahead == SCAN_SCRATCH)
		return to_stop(ahead);
	behind = sysprof_last_prologue(code, pc, &prologue);
	if (behind == SCAN_USES_BP && ahead == SCAN_NOTHING)
		return to_stop(sysprof_scan_from(code, prologue, pc, rule));
	if (behind != SCAN_USES_BP && (behind != SCAN_NOTHING || ahead != SCAN_USES_BP))
		return to_stop(behind);
	*rule = sysprof_chain_rule(code->word);
	return SYSPROF_OK;
}

static enum sysprof_stop from_generated(struct sysprof_code *code, unsigned long pc,
					bool interrupted, struct sysprof_rule *rule)
{
	enum sysprof_scan found = sysprof_scan_generated(code, pc, interrupted, rule);

	/* One mapping holds a JIT's stubs and the code of all its tiers, so neighbours differ. */
	if (found != SCAN_USES_BP)
		return from_frame_pointer(code, pc, found, rule);
	*rule = sysprof_chain_rule(code->word);
	return SYSPROF_OK;
}

static enum sysprof_stop from_code(struct sysprof_code *code,
				   const struct sysprof_tables *tables, unsigned long pc,
				   bool interrupted, struct sysprof_rule *rule)
{
	enum sysprof_idiom idiom = sysprof_idiom(code, pc, rule);
	enum sysprof_scan ahead, behind;

	if (idiom == IDIOM_SIGRETURN)
		return SYSPROF_OK;
	if (idiom == IDIOM_ROOT)
		return SYSPROF_ROOT;

	ahead = sysprof_scan(code, pc, interrupted, FILE_STEPS, rule);
	if (ahead == SCAN_RULE && idiom == IDIOM_CLONE)
		rule->flags |= SYSPROF_RULE_CLONE;
	if (is_final(ahead))
		return to_stop(ahead);

	/* Only now, since some libraries name their first function as the entry. */
	if (tables->entry && sysprof_runs_into(code, tables->entry, pc))
		return SYSPROF_ROOT;
	behind = sysprof_rule_from_entry(code, pc, rule);
	return is_final(behind) ? to_stop(behind) : from_frame_pointer(code, pc, ahead, rule);
}

enum sysprof_stop sysprof_find_rule(struct sysprof_code *code,
				    const struct sysprof_tables *tables,
				    unsigned long pc, bool interrupted,
				    struct sysprof_rule *rule,
				    struct sysprof_span *span)
{
	/* A call may be the last instruction of its function. */
	unsigned long back = !interrupted;
	struct sysprof_cfi_row row = { .span = { pc - back, pc - back } };
	enum sysprof_stop stop;

	if (tables->origin == SYSPROF_GENERATED)
		return from_generated(code, pc, interrupted, rule);
	if (tables->origin == SYSPROF_DAMAGED)
		return SYSPROF_NO_RULE;
	if (sysprof_x86_go_rule(code, tables, pc, interrupted, rule, span, &stop))
		return stop;
	if (!sysprof_cfi_rule(code, tables, code->word == 4 ? &abi_32 : &abi_64, pc - back, rule,
			      &row, &stop))
		return from_code(code, tables, pc, interrupted, rule);

	/* An entry may claim any addresses, but speaks for this mapping only. */
	span->first = max(row.span.first + back, code->start);
	span->last = min(row.span.last + back, max(pc, code->end - 1));
	return stop;
}
