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

/* In bytes. Neither clone() nor a prologue or an epilogue is longer. */
#define MAX_SHORT_CODE	128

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
	enum a64_exit exit;

	if (idiom == IDIOM_RULE)
		return SYSPROF_OK;
	if (idiom == IDIOM_ROOT)
		return SYSPROF_ROOT;
	if (!interrupted && !follows_call(text, pc))
		return sysprof_a64_ends_context(text, pc) ? SYSPROF_ROOT : SYSPROF_BAD_ADDRESS;

	exit = sysprof_a64_scan_to_exit(text, pc, interrupted, rule);
	if (exit == EXIT_FOUND) {
		if (idiom == IDIOM_CLONE)
			rule->flags |= SYSPROF_RULE_CLONE;
		return SYSPROF_OK;
	}
	/* Only now, since some libraries name their first function as the entry. */
	if (tables->entry && sysprof_a64_runs_into(text, tables->entry, pc))
		return SYSPROF_ROOT;
	if (!sysprof_a64_scan_from_entry(text, pc, interrupted, rule) &&
	    !(exit == EXIT_ENDLESS && sysprof_a64_scan_from_block(text, pc, rule)))
		return SYSPROF_NO_RULE;
	rule->flags |= SYSPROF_RULE_FIRST;
	return SYSPROF_OK;
}

/* The table of clone() is true of the parent alone. */
static void allow_for_clone(struct a64_text *text, unsigned long pc, struct sysprof_rule *rule,
			    struct sysprof_span *span)
{
	struct sysprof_rule unused;

	if (!sysprof_a64_calls_clone(text, span))
		return;
	*span = (struct sysprof_span){ pc, pc };
	if (sysprof_a64_idiom(text, pc, &unused) == IDIOM_CLONE)
		rule->flags |= SYSPROF_RULE_CLONE;
}

/* Ends @span where the code has made a frame that its table does not have. False if before @pc. */
static bool has_no_frame(struct a64_text *text, unsigned long pc, struct sysprof_span *span)
{
	struct a64_insn insn;

	for (unsigned long at = span->first; at + A64_SIZE <= span->last; at += A64_SIZE) {
		if (sysprof_a64_read(text, at, &insn) && a64_moves_sp(&insn)) {
			span->last = at;
			return pc <= at;
		}
	}
	return true;
}

/* Cuts @span to the straight code from @pc on. False if that leaves the function. */
static bool is_in_body(struct a64_text *text, unsigned long pc, struct sysprof_span *span)
{
	const struct sysprof_span row = *span;
	struct a64_insn insn;

	*span = (struct sysprof_span){ pc, pc };
	for (unsigned long at = pc; sysprof_a64_read(text, at, &insn); at += A64_SIZE) {
		unsigned long target = at + insn.imm;

		if (insn.op == A64_RETURN || a64_is_tail_call(&insn) ||
		    (insn.op == A64_JUMP && (target < row.first || target > row.last)))
			return false;
		if (insn.op >= A64_JUMP || at - pc == MAX_SHORT_CODE || at + A64_SIZE > row.last)
			break;
	}
	return true;
}

/*
 * Tables are meant to hold at every instruction. Up to version 14, LLVM's have one row
 * before the end of the prologue and one after it, and so hold only in the body.
 */
static enum sysprof_stop check_table(struct a64_text *text, unsigned long pc, bool is_coarse,
				     struct sysprof_rule *rule, struct sysprof_span *span)
{
	bool is_true = true;

	if (rule->cfa != SYSPROF_BASE_SP && rule->cfa != SYSPROF_BASE_FP0)
		return SYSPROF_OK;
	if (rule->cfa_off || rule->flags) {
		is_true = !is_coarse || is_in_body(text, pc, span);
	} else if (span->last - span->first <= MAX_SHORT_CODE) {
		allow_for_clone(text, pc, rule, span);
		is_true = has_no_frame(text, pc, span);
	}
	if (is_true)
		return SYSPROF_OK;
	*span = (struct sysprof_span){ pc, pc };
	return sysprof_a64_scan_to_exit(text, pc, true, rule) == EXIT_FOUND ? SYSPROF_OK :
									      SYSPROF_NO_RULE;
}

/* glibc's resolver of PLT entries leaves the two words that the PLT has pushed out of its frame. */
static void allow_for_resolver(struct sysprof_rule *rule)
{
	const int pushed = 2 * sizeof(u64);

	if (rule->cfa != SYSPROF_BASE_SP || rule->ra != (SYSPROF_LOAD | SYSPROF_BASE_CFA) ||
	    rule->ra_off != sizeof(u64))
		return;
	rule->cfa_off += pushed;
	rule->ra_off -= pushed;
	for (unsigned int i = 0; i < SYSPROF_NR_FP; i++)
		if (rule->fp[i] == (SYSPROF_LOAD | SYSPROF_BASE_CFA))
			rule->fp_off[i] -= pushed;
}

static enum sysprof_stop from_file(struct a64_text *text, const struct sysprof_tables *tables,
				   unsigned long pc, bool interrupted, struct sysprof_rule *rule,
				   struct sysprof_span *span)
{
	struct sysprof_code *code = text->window.code;
	/* A call may be the last instruction of its function. */
	unsigned long back = !interrupted;
	struct sysprof_cfi_row row = { .span = { pc - back, pc - back } }, next;
	enum sysprof_stop stop;
	bool has_entry;

	if (sysprof_go_rule(code, tables, &sysprof_go_abi, text, pc, interrupted, rule, span,
			    &stop))
		return stop;
	/* The table of _start says that it is a root only from its second instruction on. */
	if (pc == tables->entry &&
	    sysprof_cfi_rule(code, tables, &cfi_abi, pc + A64_SIZE, rule, &next, &stop) &&
	    stop == SYSPROF_ROOT)
		return stop;
	has_entry = sysprof_cfi_rule(code, tables, &cfi_abi, pc - back, rule, &row, &stop);
	/* An address that was planted to be returned to is not that of the function before it. */
	if (!has_entry || (!interrupted && row.span.last < pc && !follows_call(text, pc)))
		return from_code(text, tables, pc, interrupted, rule);

	/* An entry may claim any addresses, but speaks for this mapping only. */
	span->first = max(row.span.first + back, code->start);
	span->last = min(max(row.span.last, pc), code->end - 1);
	if (stop)
		return stop;
	allow_for_resolver(rule);
	return interrupted ? check_table(text, pc, row.is_coarse, rule, span) : SYSPROF_OK;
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
