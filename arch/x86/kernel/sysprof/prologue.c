// SPDX-License-Identifier: GPL-2.0
/* Looks for the prologue before an address, where following the code finds no return. */
#include <linux/kernel.h>
#include <linux/string.h>

#include "decode.h"
#include "prologue.h"

/* In bytes: how far back a function's entry is looked for. */
#define ENTRY_REACH	8192
/* How many places that look like one are tried. */
#define MAX_ENTRIES	8U
/* In instructions: the longest code at a program's entry point. */
#define START_STEPS	32

#define ARGUMENT_REGS	(GENMASK(REG_DX, REG_CX) | GENMASK(REG_R9, REG_SI))

#define PATTERN_SIZE	4
#define PATTERN_REACH	4096
#define BYTES_PER_UNIT	8

static const struct pattern {
	u8	word;
	char	bytes[PATTERN_SIZE + 1];
	bool	scratch;
} patterns[] = {
	/* mov %rsp, %rbp, in both encodings */
	{ 8, "\x48\x89\xe5", false },
	{ 8, "\x48\x8b\xec", false },
	{ 4, "\x55\x89\xe5", false },
	/* bp pushed as one of several saved registers */
	{ 8, "\x41\x54\x55", true },
	{ 8, "\x55\x53\x48", true },
	{ 8, "\x55\x41\x57", true },
	{ 4, "\x55\x57\x56", true },
	/* bp saved in a frame that does not hang on it, as by HotSpot's compilers */
	{ 8, "\x55\x48\x83\xec", true },
	{ 8, "\x55\x48\x81\xec", true },
	{ 8, "\x48\x89\x6c\x24", true },
	{ 8, "\x48\x89\xac\x24", true },
	/* bp pushed and given an argument */
	{ 8, "\x55\x48\x89\xfd", true },
	{ 8, "\x55\x48\x89\xf5", true },
	{ 8, "\x55\x48\x89\xd5", true },
};

static const struct pattern *match_pattern(const u8 *bytes, unsigned int word)
{
	const struct pattern *p;

	/* Every pattern begins with push %rbp, or with a REX prefix. */
	if (bytes[0] != OP_PUSH + REG_BP && bytes[0] >> 4 != 4)
		return NULL;
	for (p = patterns; p < patterns + ARRAY_SIZE(patterns); p++) {
		if (bytes[0] == (u8)p->bytes[0] && p->word == word &&
		    !memcmp(bytes, p->bytes, strlen(p->bytes)))
			return p;
	}
	return NULL;
}

/**
 * sysprof_last_prologue - judge bp by the nearest prologue that saves it
 * @code: the code
 * @pc: the address to look back from
 * @at: for %SCAN_USES_BP, set to where it may push bp
 *
 * That prologue may be a neighbour's, but neighbours are built with the same options.
 *
 * Return: %SCAN_USES_BP, %SCAN_SCRATCH, %SCAN_NOTHING or %SCAN_UNREADABLE.
 */
enum sysprof_scan sysprof_last_prologue(struct sysprof_code *code, unsigned long pc,
					unsigned long *at)
{
	unsigned long floor = pc - min_t(unsigned long, PATTERN_REACH, pc - code->start);
	struct sysprof_window window;
	const struct pattern *found;
	const u8 *bytes;

	sysprof_window_init(&window, code, code->start, code->end);
	while (pc-- > floor) {
		bytes = sysprof_window_get(&window, pc, PATTERN_SIZE);
		if (window.failed)
			return SCAN_UNREADABLE;
		found = bytes ? match_pattern(bytes, code->word) : NULL;
		if (found) {
			*at = bytes[0] == OP_PUSH + REG_BP ? pc : pc - 1;
			return found->scratch ? SCAN_SCRATCH : SCAN_USES_BP;
		}
		/* The search is short, so it is paid for but never cut off. */
		if (IS_ALIGNED(pc, BYTES_PER_UNIT))
			sysprof_spend(code, 1);
	}
	return SCAN_NOTHING;
}

/* Is there reason to doubt that code which should have frame pointers has one at @pc? */
bool sysprof_bp_is_scratch(struct sysprof_code *code, unsigned long pc)
{
	unsigned long at;
	enum sysprof_scan found = sysprof_last_prologue(code, pc, &at);

	return found == SCAN_SCRATCH || found == SCAN_UNREADABLE;
}

static bool is_call(const struct op *op)
{
	return op->code == OP_CALL || (op->code == OP_GROUP5 && op->select == GROUP5_CALL);
}

static bool ends_block(const struct op *op)
{
	return sysprof_is_dead_end(op) || op->code == OP_RET || op->code == OP_JMP ||
	       op->code == OP_JMP8 || (op->code == OP_GROUP5 && op->select == GROUP5_JMP);
}

static bool lowers_sp(const struct op *op)
{
	return (op->code >= OP_PUSH && op->code < OP_POP) ||
	       ((op->code == OP_ALU_IMM || op->code == OP_ALU_IMM8) && op->rm == REG_SP &&
		op->select == (op->imm < 0 ? ALU_ADD : ALU_SUB));
}

/**
 * struct entries - places before an address that look like the start of a function
 * @framed: as a ring, the last of those that go on to lower sp
 * @nr: how many of them there have been
 * @after_padding: the end of the last jump or return, with the padding after it; or of
 *	padding after a call
 */
struct entries {
	unsigned long	framed[MAX_ENTRIES];
	unsigned int	nr;
	unsigned long	after_padding;
};

/*
 * Among the cold parts of functions are stubs that align the stack and abort. What follows
 * one is part of another function.
 */
static bool is_earlier_stub(struct sysprof_window *window, unsigned long at, unsigned long pc)
{
	const unsigned int len = 2 + sizeof(s32);
	const u8 *bytes = sysprof_window_get(window, at, len);

	return bytes && bytes[0] == OP_PUSH && bytes[1] == OP_CALL && at + len < pc &&
	       !IS_ALIGNED(at, FUNCTION_ALIGN);
}

/*
 * A function begins after a jump, a return or a call that does not return. Decoding
 * from a wrong byte soon falls into step.
 */
static noinline enum sysprof_scan list_entries(struct sysprof_code *code, unsigned long pc,
					       struct entries *entries)
{
	unsigned long at = pc - min_t(unsigned long, ENTRY_REACH, pc - code->start);
	unsigned long block = at == code->start ? at : 0, after_call = 0;
	struct sysprof_window window;
	struct op op;

	sysprof_window_init(&window, code, code->start, code->end);
	for (; at < pc; at += op.len) {
		if (!sysprof_spend(code, 1))
			return SCAN_BUDGET;
		if (!sysprof_decode(&window, at, &op)) {
			if (window.failed)
				return SCAN_UNREADABLE;
			op.len = 1;
			block = 0;
			continue;
		}
		if (ends_block(&op) ||
		    ((at == entries->after_padding || at == after_call) && sysprof_is_padding(&op)))
			entries->after_padding = at + op.len;
		if (is_call(&op))
			after_call = at + op.len;

		/* 32-bit code calls a thunk in the middle of its prologue. */
		if (ends_block(&op) || (is_call(&op) && code->word == 8)) {
			block = at + op.len;
		} else if (block && lowers_sp(&op)) {
			if (block != at || !is_earlier_stub(&window, at, pc))
				entries->framed[entries->nr++ % MAX_ENTRIES] = block;
			block = 0;
		}
	}
	return SCAN_NOTHING;
}

/* A function that does nothing but jump to one of its arguments. */
static noinline bool is_forwarder(struct sysprof_code *code, unsigned long pc)
{
	struct sysprof_window window;
	struct op op;

	sysprof_window_init(&window, code, code->start, code->end);
	return code->word == 8 && IS_ALIGNED(pc, FUNCTION_ALIGN) &&
	       sysprof_decode(&window, pc, &op) && op.code == OP_GROUP5 &&
	       op.select == GROUP5_JMP && BIT(op.rm) & ARGUMENT_REGS;
}

/**
 * sysprof_rule_from_entry - find the function that holds an address, and run it that far
 * @code: the code
 * @pc: the address
 * @rule: set for %SCAN_RULE
 *
 * Return: %SCAN_RULE, %SCAN_NOTHING, %SCAN_UNREADABLE or %SCAN_BUDGET.
 */
enum sysprof_scan sysprof_rule_from_entry(struct sysprof_code *code, unsigned long pc,
					  struct sysprof_rule *rule)
{
	struct entries entries = {};
	enum sysprof_scan found = list_entries(code, pc, &entries);
	unsigned int i;

	if (found == SCAN_NOTHING && pc == entries.after_padding && is_forwarder(code, pc)) {
		*rule = (struct sysprof_rule) {
			.cfa		= SYSPROF_BASE_SP,
			.cfa_off	= code->word,
			.ra		= SYSPROF_LOAD | SYSPROF_BASE_CFA,
			.ra_off		= -code->word,
			.fp		= { SYSPROF_BASE_FP0, SYSPROF_BASE_FP1 },
		};
		return SCAN_RULE;
	}
	for (i = 1; found == SCAN_NOTHING && i <= min(entries.nr, MAX_ENTRIES); i++) {
		found = sysprof_scan_from(code, entries.framed[(entries.nr - i) % MAX_ENTRIES], pc,
					  rule);
		if (found > SCAN_RULE && found < SCAN_NOTHING)
			found = SCAN_NOTHING;
	}
	return found;
}

/* Does a short run of code from @from lead to @pc, with no jump on the way? */
bool sysprof_runs_into(struct sysprof_code *code, unsigned long from, unsigned long pc)
{
	struct sysprof_window window;
	unsigned int steps;
	struct op op;

	if (pc - from > START_STEPS * SYSPROF_WINDOW_READ)
		return false;

	sysprof_window_init(&window, code, code->start, code->end);
	for (steps = 0; from < pc && steps < START_STEPS; steps++, from += op.len) {
		if (!sysprof_decode(&window, from, &op) || ends_block(&op))
			return false;
	}
	return from == pc;
}
