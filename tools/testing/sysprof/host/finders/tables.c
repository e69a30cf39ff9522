// SPDX-License-Identifier: GPL-2.0
/*
 * Compares a rule finder with libdw at every address that a file's tables cover,
 * which takes in every instruction.
 *
 *	ARCH-tables FILE...
 *
 * Both rules are applied to the same made-up registers and memory, and must give
 * the same stack pointer, return address and frame registers.
 */
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <string.h>

#include "isa.h"

#define WHERE		0x10000000
#define MAX_SHOWN	3
#define MOST_UNSUPPORTED 0.1
#define WITHOUT_INDEX_ONE_IN 1000
#define UNDEFINED	1UL

static unsigned int word, reg_ra;
static struct isa isa;
static unsigned long pc, entry;

static unsigned long reg_value(unsigned int reg)
{
	return reg == isa.pc ? pc : reg == isa.sp ? 0x40000000 : 0x50000000 + reg * 0x100000;
}

static unsigned long stored_at(unsigned long addr)
{
	return 0x70000000 + (addr * 2654435761U >> 8 & 0xffffff0);
}

static bool load(const struct sysprof_frame *state, unsigned long addr, unsigned long *val)
{
	*val = stored_at(addr);
	return true;
}

static bool reg(const struct sysprof_frame *state, unsigned int nr, unsigned long *val)
{
	*val = reg_value(nr);
	return true;
}

static unsigned long binary(u8 atom, unsigned long a, unsigned long b)
{
	switch (atom) {
	case DW_OP_plus:
		return a + b;
	case DW_OP_minus:
		return a - b;
	case DW_OP_mul:
		return a * b;
	case DW_OP_and:
		return a & b;
	case DW_OP_shl:
		return a << b;
	case DW_OP_ge:
		return (long)a >= (long)b;
	default:
		errx(1, "DWARF operation %#x at %lx", atom, pc);
	}
}

/* Returns what the expression gives, and clears @is_place if that is a value. */
static unsigned long evaluate(const Dwarf_Op *op, size_t nr, unsigned long cfa, bool *is_place)
{
	unsigned long stack[16] = {}, *top = stack;

	for (*is_place = true; nr--; op++) {
		if (op->atom == DW_OP_call_frame_cfa) {
			*++top = cfa;
		} else if (op->atom == DW_OP_bregx) {
			*++top = reg_value(op->number) + op->number2;
		} else if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31) {
			*++top = reg_value(op->atom - DW_OP_breg0) + op->number;
		} else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31) {
			*++top = op->atom - DW_OP_lit0;
		} else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts) {
			*++top = op->number;
		} else if (op->atom == DW_OP_regx) {
			*++top = reg_value(op->number);
			*is_place = false;
		} else if (op->atom == DW_OP_stack_value) {
			*is_place = false;
		} else if (op->atom == DW_OP_plus_uconst) {
			*top += op->number;
		} else if (op->atom == DW_OP_deref) {
			*top = stored_at(*top);
		} else if (op->atom == DW_OP_drop) {
			top--;
		} else {
			top--;
			*top = binary(op->atom, top[0], top[1]);
		}
	}
	return *top;
}

static unsigned long caller_reg(Dwarf_Frame *frame, unsigned int nr, unsigned long cfa)
{
	Dwarf_Op room[3], *ops;
	unsigned long value;
	bool is_place;
	size_t len;

	if (dwarf_frame_register(frame, nr, room, &ops, &len))
		errx(1, "%s at %lx", dwarf_errmsg(-1), pc);
	/* libdw 0.188 takes bx for clobbered unless told, but the ABI preserves it. */
	if (!len)
		return ops && nr == reg_ra && nr > isa.fp[0] ? UNDEFINED : reg_value(nr);
	value = evaluate(ops, len, cfa, &is_place);
	return is_place ? stored_at(value) : value;
}

enum verdict { SAME, UNSUPPORTED, DIFFERENT, BAD_TABLE, NR_VERDICTS };

static enum verdict compare(Dwarf_Frame *frame, enum sysprof_stop stop,
			    const struct sysprof_rule *rule)
{
	struct sysprof_frame state = {
		.pc = pc, .sp = reg_value(isa.sp), .limit = UINT32_MAX, .word = word,
		.fp = { reg_value(isa.fp[0]), reg_value(isa.fp[1]) }, .fp_known = 3,
		.interrupted = true,
	};
	unsigned long cfa, ra;
	bool is_place, signal;
	Dwarf_Op *ops;
	size_t len;

	if (dwarf_frame_cfa(frame, &ops, &len))
		errx(1, "%s at %lx", dwarf_errmsg(-1), pc);
	cfa = evaluate(ops, len, 0, &is_place);
	reg_ra = dwarf_frame_info(frame, NULL, NULL, &signal);
	ra = caller_reg(frame, reg_ra, cfa);
	/* On arm64, that of _start gives its first instruction a caller. */
	if (ra != UNDEFINED && stop == SYSPROF_ROOT && pc == entry)
		return BAD_TABLE;
	if (ra == UNDEFINED || stop == SYSPROF_ROOT)
		return ra == UNDEFINED && stop == SYSPROF_ROOT ? SAME : DIFFERENT;
	if (stop || sysprof_apply_rule(&state, rule, load, reg))
		return UNSUPPORTED;
	/* And that of the PLT's resolver leaves the return address on its caller's stack. */
	if (state.pc == ra && ra == stored_at(cfa + word) && state.sp == cfa + 2 * word)
		return BAD_TABLE;
	if (state.pc != ra || state.interrupted != signal ||
	    (state.sp != cfa && state.sp != caller_reg(frame, isa.sp, cfa)))
		return DIFFERENT;
	for (int i = 0; i < SYSPROF_NR_FP; i++) {
		unsigned long theirs = caller_reg(frame, isa.fp[i], cfa);

		if (!(state.fp_known & BIT(i)))
			return UNSUPPORTED;
		/* After an epilogue has popped bp, GCC's table may still say that it is at bp. */
		if (cfa == reg_value(isa.sp) + word && state.fp[i] == reg_value(isa.fp[i]) &&
		    caller_reg(frame, isa.fp[0], cfa) == stored_at(reg_value(isa.fp[0])))
			return BAD_TABLE;
		if (state.fp[i] != theirs)
			return DIFFERENT;
	}
	return SAME;
}

/* The kernel may have no memory for the index of a static program. */
static bool is_same_without_index(struct memory memory, enum sysprof_stop stop,
				  const struct sysprof_rule *rule)
{
	struct sysprof_span span;
	struct sysprof_rule slow;

	if (!memory.index || random() % WITHOUT_INDEX_ONE_IN)
		return true;
	memory.tables.eh_frame.index = NULL;
	return memory_rule(&memory, pc, true, &slow, &span) == stop &&
	       (stop || !memcmp(rule, &slow, sizeof(slow)));
}

static bool measure(const char *path)
{
	struct sysprof_span span = {};
	struct sysprof_rule rule;
	enum sysprof_stop stop = SYSPROF_OK;
	long counts[NR_VERDICTS] = {}, total;
	struct memory memory;
	Dwarf_Frame *frame;
	Dwarf_CFI *tables;
	bool ok;

	memory_load(&memory, path, WHERE);
	sysprof_open_tables(&memory.tables, &memory.code);
	tables = dwarf_getcfi_elf(memory.elf);
	entry = memory.header.e_entry + memory.bias;
	word = memory.code.word;
	isa = isa_of(word);

	for (pc = memory.code.start; pc < memory.code.end; pc += isa.step) {
		enum verdict verdict;

		if (dwarf_cfi_addrframe(tables, pc - memory.bias, &frame))
			continue;
		/* As the kernel's cache would, so that spans are measured too. */
		if (pc > span.last)
			stop = memory_rule(&memory, pc, true, &rule, &span);
		verdict = is_same_without_index(memory, stop, &rule) ? compare(frame, stop, &rule) :
								       DIFFERENT;
		if (counts[verdict]++ < MAX_SHOWN && verdict == DIFFERENT)
			printf("#   different at %lx\n", pc - memory.bias);
		free(frame);
	}
	total = counts[SAME] + counts[UNSUPPORTED] + counts[DIFFERENT];
	ok = total && !counts[DIFFERENT] && 100.0 * counts[UNSUPPORTED] / total < MOST_UNSUPPORTED;
	printf("%sok - %-44s %8ld addresses, %ld different, %ld unsupported, %ld bad table\n",
	       ok ? "" : "not ", path, total, counts[DIFFERENT], counts[UNSUPPORTED],
	       counts[BAD_TABLE]);
	return ok;
}

int main(int argc, char **argv)
{
	return measure_each(argc, argv, measure);
}
