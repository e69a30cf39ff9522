// SPDX-License-Identifier: GPL-2.0
/*
 * Finding the rule that steps out of an arm64 user frame.
 *
 * The program's own tables decide wherever they have an entry: Go's pclntab, or
 * .eh_frame. The vDSO, the PLT, musl and generated code have none. There these are
 * tried in turn:
 *
 *  1. the few idioms that no analysis explains, such as signal trampolines;
 *  2. following the code to its return;
 *  3. the program's entry point, which is a root;
 *  4. following the code from its function's prologue.
 *
 * A frame record alone is no rule: it may lie anywhere in its frame, and so does not
 * give the caller's stack pointer.
 *
 * Nothing here keeps state or touches memory except through code->read.
 */
#include <linux/kernel.h>
#include <linux/sysprof_cfi.h>
#include <linux/sysprof_unwind.h>

#include "go.h"
#include "idioms.h"
#include "scan.h"

#define DWARF_PC	32
#define DWARF_VG	46

/* No C library's clone() is longer. */
#define MAX_CLONE_SIZE	128

static const struct sysprof_cfi_abi cfi_abi = {
	.fp		= { SYSPROF_A64_FP, SYSPROF_A64_G },
	.sp		= SYSPROF_A64_SP,
	.ip		= DWARF_PC,
	.link		= SYSPROF_A64_LR,
	.granules	= DWARF_VG,
	.context_sp	= SYSPROF_A64_SAVED(SYSPROF_A64_SP),
};

static bool follows_call(struct a64_text *text, unsigned long pc)
{
	struct a64_insn insn;

	return sysprof_a64_read(text, pc - A64_SIZE, &insn) && insn.op == A64_CALL;
}

static enum sysprof_stop from_code(struct a64_text *text, const struct sysprof_tables *tables,
				   unsigned long pc, bool interrupted, struct sysprof_rule *rule)
{
	enum a64_idiom idiom = sysprof_a64_idiom(text, pc, rule);

	if (idiom == IDIOM_RULE)
		return SYSPROF_OK;
	if (idiom == IDIOM_ROOT)
		return SYSPROF_ROOT;
	if (!interrupted && !follows_call(text, pc))
		return SYSPROF_BAD_ADDRESS;

	if (sysprof_a64_scan_to_exit(text, pc, interrupted, rule)) {
		if (idiom == IDIOM_CLONE)
			rule->flags |= SYSPROF_RULE_CLONE;
		return SYSPROF_OK;
	}
	/* Only now, since some libraries name their first function as the entry. */
	if (tables->entry && sysprof_a64_runs_into(text, tables->entry, pc))
		return SYSPROF_ROOT;
	return sysprof_a64_scan_from_entry(text, pc, interrupted, rule) ? SYSPROF_OK :
									  SYSPROF_NO_RULE;
}

/* The table of clone() is true of the parent alone. */
static void allow_for_clone(struct a64_text *text, unsigned long pc, struct sysprof_rule *rule,
			    struct sysprof_span *span)
{
	struct sysprof_rule unused;

	if (rule->cfa_off || span->last - span->first > MAX_CLONE_SIZE ||
	    !sysprof_a64_calls_clone(text, span))
		return;
	*span = (struct sysprof_span){ pc, pc };
	if (sysprof_a64_idiom(text, pc, &unused) == IDIOM_CLONE)
		rule->flags |= SYSPROF_RULE_CLONE;
}

/* For an address that no call has left, but that was put there to be returned to. */
static enum sysprof_stop from_planted(struct a64_text *text, const struct sysprof_tables *tables,
				      unsigned long pc, struct sysprof_rule *rule)
{
	struct sysprof_span span;
	enum sysprof_stop stop;

	/* That of makecontext() is marked as a root. */
	if (sysprof_cfi_rule(text->window.code, tables, &cfi_abi, pc, rule, &span, &stop) && stop)
		return stop;
	return from_code(text, tables, pc, false, rule);
}

static enum sysprof_stop from_file(struct a64_text *text, const struct sysprof_tables *tables,
				   unsigned long pc, bool interrupted, struct sysprof_rule *rule,
				   struct sysprof_span *span)
{
	struct sysprof_code *code = text->window.code;
	/* A call may be the last instruction of its function. */
	unsigned long back = !interrupted;
	struct sysprof_span found = { pc - back, pc - back };
	enum sysprof_stop stop;
	bool has_entry;

	if (sysprof_go_rule(code, tables, &sysprof_go_abi, text, pc, interrupted, rule, span,
			    &stop))
		return stop;
	has_entry = sysprof_cfi_rule(code, tables, &cfi_abi, pc - back, rule, &found, &stop);
	if (!interrupted && found.last < pc && stop <= SYSPROF_ROOT && !follows_call(text, pc))
		return from_planted(text, tables, pc, rule);
	if (!has_entry)
		return from_code(text, tables, pc, interrupted, rule);

	/* An entry may claim any addresses, but speaks for this mapping only. */
	span->first = max(found.first + back, code->start);
	span->last = min(max(found.last, pc), code->end - 1);
	if (interrupted && !stop)
		allow_for_clone(text, pc, rule, span);
	return stop;
}

enum sysprof_stop sysprof_find_rule(struct sysprof_code *code,
				    const struct sysprof_tables *tables,
				    unsigned long pc, bool interrupted,
				    struct sysprof_rule *rule,
				    struct sysprof_span *span)
{
	enum sysprof_stop stop;
	struct a64_text text;

	if (code->word != sizeof(u64) || tables->origin == SYSPROF_DAMAGED)
		return SYSPROF_NO_RULE;
	if (pc % A64_SIZE)
		return SYSPROF_BAD_ADDRESS;

	text.exhausted = false;
	sysprof_window_init(&text.window, code, code->start, code->end);
	if (tables->origin == SYSPROF_GENERATED)
		stop = from_code(&text, tables, pc, interrupted, rule);
	else
		stop = from_file(&text, tables, pc, interrupted, rule, span);
	if (text.window.failed)
		return SYSPROF_UNREADABLE;
	return text.exhausted ? SYSPROF_BUDGET : stop;
}
