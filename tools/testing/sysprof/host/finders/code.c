// SPDX-License-Identifier: GPL-2.0
/*
 * Hides a file's tables from a rule finder, so that it must follow the code, and
 * compares its frame sizes and the return address's slot with the tables', as libdw reads
 * them. It is asked at each instruction but padding, and at each return address.
 *
 *	ARCH-code FILE...
 *
 * Where one counts from sp and the other from the frame pointer, both may be
 * right, and the address is left out.
 */
#include <dwarf.h>
#include <elfutils/libdw.h>

#include "isa.h"

#define WHERE		0x10000000
#define MAX_SHOWN	6
/* A threaded interpreter has no return in reach, and that can be a tenth of a program. */
#define LEAST_RIGHT	90.0
#define MOST_WRONG	0.1

enum verdict { RIGHT, WRONG, NO_ANSWER, LEFT_OUT, NR_VERDICTS };

static struct memory memory;
static Dwarf_CFI *tables;
static long counts[NR_VERDICTS];

/* @base is unknown unless the CFA is on sp or the frame pointer. @slot is 0 for a register. */
struct row {
	u8	base;
	long	off;
	long	slot;
};

static bool read_row(unsigned long pc, struct row *row)
{
	struct isa isa = isa_of(memory.code.word);
	Dwarf_Op room[3], *op;
	Dwarf_Frame *frame;
	size_t len;

	if (dwarf_cfi_addrframe(tables, pc - memory.bias, &frame))
		return false;
	*row = (struct row){ .base = SYSPROF_BASE_UNKNOWN };
	if (!dwarf_frame_cfa(frame, &op, &len) && len == 1 && op->atom == DW_OP_bregx) {
		row->off = op->number2;
		if (op->number == isa.sp)
			row->base = SYSPROF_BASE_SP;
		else if (op->number == isa.fp[0])
			row->base = SYSPROF_BASE_FP0;
	}
	if (!dwarf_frame_register(frame, dwarf_frame_info(frame, NULL, NULL, NULL), room, &op,
				  &len) && len == 2 && op[1].atom == DW_OP_plus_uconst)
		row->slot = op[1].number;
	free(frame);
	return true;
}

/* Just after it is saved or restored, a return address is in both places. */
static bool agrees(const struct sysprof_rule *rule, const struct row *row)
{
	return rule->cfa_off == row->off &&
	       (!row->slot || rule->ra != (SYSPROF_LOAD | SYSPROF_BASE_CFA) ||
		rule->ra_off == row->slot);
}

static void judge(unsigned long pc, bool interrupted, const struct row *row)
{
	static unsigned long last_shown;
	static int shown;
	struct sysprof_span span;
	struct sysprof_rule rule;
	enum sysprof_stop stop = memory_rule(&memory, pc, interrupted, &rule, &span);
	enum verdict verdict = LEFT_OUT;

	if (stop && stop != SYSPROF_ROOT)
		verdict = NO_ANSWER;
	else if (!stop && rule.cfa == row->base)
		verdict = agrees(&rule, row) ? RIGHT : WRONG;
	counts[verdict]++;
	if (verdict == WRONG && pc - last_shown > PAGE_SIZE && shown++ < MAX_SHOWN) {
		printf("#   wrong at %lx%s: %d, against %ld\n", pc - memory.bias,
		       interrupted ? "" : " (return)", rule.cfa_off, row->off);
		last_shown = pc;
	}
}

static bool measure(const char *path)
{
	struct sysprof_window window;
	double right, wrong;
	struct row row = {};
	unsigned int len;
	long total;
	bool ok;

	memory_load(&memory, path, WHERE);
	sysprof_open_tables(&memory.tables, &memory.code);
	memory.tables.eh_frame = (struct sysprof_eh_frame){};
	tables = dwarf_getcfi_elf(memory.elf);
	sysprof_window_init(&window, &memory.code, memory.code.start, memory.code.end);
	for (int i = 0; i < NR_VERDICTS; i++)
		counts[i] = 0;

	for (unsigned long pc = memory.code.start; pc < memory.code.end; pc += len) {
		enum instruction kind = IS_NOTHING;

		len = isa_of(memory.code.word).step;
		if (read_row(pc, &row))
			kind = isa_decode(&window, pc, &len);
		if (kind <= IS_PADDING || row.base == SYSPROF_BASE_UNKNOWN)
			continue;
		judge(pc, true, &row);
		if (kind == IS_CALL)
			judge(pc + len, false, &row);
	}
	total = counts[RIGHT] + counts[WRONG] + counts[NO_ANSWER];
	right = 100.0 * counts[RIGHT] / total;
	wrong = 100.0 * counts[WRONG] / total;
	ok = total && right >= LEAST_RIGHT && wrong <= MOST_WRONG;
	printf("%sok - %-44s %8ld addresses, %.2f%% right, %.3f%% wrong, %ld left out\n",
	       ok ? "" : "not ", path, total, right, wrong, counts[LEFT_OUT]);
	return ok;
}

int main(int argc, char **argv)
{
	return measure_each(argc, argv, measure);
}
