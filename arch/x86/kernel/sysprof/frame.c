// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the rule that steps out of an x86 user frame.
 *
 * The program's own .eh_frame decides wherever it has an entry. Even programs
 * with tables have code without one: the C runtime's start and end, and some
 * assembly. There, and in programs with no tables, these are tried in turn:
 *
 *  1. the few idioms that no analysis explains, such as signal trampolines;
 *  2. following the code to its return;
 *  3. the program's entry point, which is a root;
 *  4. the frame pointer, unless the code shows that bp is used otherwise.
 *
 * Nothing here keeps state or touches memory except through code->read.
 */
#include <linux/kernel.h>
#include <linux/sysprof_cfi.h>
#include <linux/sysprof_unwind.h>

#include <uapi/asm/sigcontext.h>

#include "idioms.h"
#include "prologue.h"
#include "scan.h"

/* How many instructions to follow in a file, whose rules are cached. */
#define FILE_STEPS		1024
/*
 * Generated code is looked at again in every interrupt, and nearly always has
 * frame pointers. These are enough to notice a prologue, an epilogue or a small
 * leaf, and a caller that pops its frame as soon as the call returns.
 */
#define GENERATED_STEPS		24
#define GENERATED_CALLER_STEPS	1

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

static enum sysprof_stop chain(const struct sysprof_code *code, struct sysprof_rule *rule)
{
	*rule = sysprof_chain_rule(code->word);
	rule->flags = SYSPROF_RULE_CHAIN;
	return SYSPROF_OK;
}

static enum sysprof_stop from_generated(struct sysprof_code *code, unsigned long pc,
					bool interrupted, struct sysprof_rule *rule)
{
	switch (sysprof_scan(code, pc, interrupted,
			     interrupted ? GENERATED_STEPS : GENERATED_CALLER_STEPS, rule)) {
	case SCAN_RULE:
		return SYSPROF_OK;
	case SCAN_SCRATCH:
		return SYSPROF_NO_RULE;
	case SCAN_BUDGET:
		return SYSPROF_BUDGET;
	case SCAN_UNREADABLE:
		/* If faulting does not help either, the code is execute-only. */
		return code->may_sleep ? chain(code, rule) : SYSPROF_UNREADABLE;
	default:
		return chain(code, rule);
	}
}

static enum sysprof_stop from_code(struct sysprof_code *code,
				   const struct sysprof_tables *tables, unsigned long pc,
				   bool interrupted, struct sysprof_rule *rule)
{
	enum sysprof_idiom idiom = sysprof_idiom(code, pc, rule);
	enum sysprof_scan found;

	if (idiom == IDIOM_SIGRETURN)
		return SYSPROF_OK;
	if (idiom == IDIOM_ROOT)
		return SYSPROF_ROOT;

	found = sysprof_scan(code, pc, interrupted, FILE_STEPS, rule);
	switch (found) {
	case SCAN_RULE:
		if (idiom == IDIOM_CLONE)
			rule->flags |= SYSPROF_RULE_CLONE;
		return SYSPROF_OK;
	case SCAN_UNREADABLE:
		return SYSPROF_UNREADABLE;
	case SCAN_BUDGET:
		return SYSPROF_BUDGET;
	default:
		break;
	}

	/* Only now, since some libraries name their first function as the entry. */
	if (tables->entry && sysprof_scan_reaches(code, tables->entry, pc))
		return SYSPROF_ROOT;
	if (found == SCAN_SCRATCH || sysprof_bp_is_scratch(code, pc))
		return SYSPROF_NO_RULE;
	return chain(code, rule);
}

enum sysprof_stop sysprof_find_rule(struct sysprof_code *code,
				    const struct sysprof_tables *tables,
				    unsigned long pc, bool interrupted,
				    struct sysprof_rule *rule,
				    struct sysprof_span *span)
{
	/* A call may be the last instruction of its function. */
	unsigned long back = !interrupted;
	struct sysprof_span found = { pc - back, pc - back };
	enum sysprof_stop stop;

	if (tables->origin == SYSPROF_GENERATED)
		return from_generated(code, pc, interrupted, rule);
	if (tables->origin == SYSPROF_DAMAGED)
		return SYSPROF_NO_RULE;
	if (!sysprof_cfi_rule(code, tables, code->word == 4 ? &abi_32 : &abi_64, pc - back, rule,
			      &found, &stop))
		return from_code(code, tables, pc, interrupted, rule);

	/* An entry may claim any addresses, but speaks for this mapping only. */
	span->first = max(found.first + back, code->start);
	span->last = min(found.last + back, max(pc, code->end - 1));
	return stop;
}
