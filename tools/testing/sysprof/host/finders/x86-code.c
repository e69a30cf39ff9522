// SPDX-License-Identifier: GPL-2.0
/*
 * Hides a file's tables from the x86 rule finder, so that it must follow the code, and
 * compares its frame sizes with the tables', as libdw reads them. It is asked at each
 * instruction but padding, and at each return address.
 *
 *	x86-code FILE...
 *
 * Where one counts from sp and the other from bp, both may be right, and the
 * address is left out.
 */
#include <dwarf.h>
#include <elfutils/libdw.h>

#include "decode.h"
#include "memory.h"

#define WHERE		0x10000000
#define MAX_SHOWN	6
/* A threaded interpreter has no return in reach, and that can be a tenth of a program. */
#define LEAST_RIGHT	90.0
#define MOST_WRONG	0.1

enum verdict { RIGHT, WRONG, NO_ANSWER, LEFT_OUT, NR_VERDICTS };

static struct memory memory;
static Dwarf_CFI *tables;
static long counts[NR_VERDICTS];

/* Sets @base and @off to the table's CFA; @base is unknown if that is not on sp or bp. */
static bool read_row(unsigned long pc, u8 *base, long *off)
{
	bool wide = memory.code.word == 8;
	Dwarf_Frame *frame;
	Dwarf_Op *op;
	size_t len;

	if (dwarf_cfi_addrframe(tables, pc - memory.bias, &frame))
		return false;
	*base = SYSPROF_BASE_UNKNOWN;
	if (!dwarf_frame_cfa(frame, &op, &len) && len == 1 && op->atom == DW_OP_bregx) {
		*off = op->number2;
		if (op->number == (wide ? 7 : 4))
			*base = SYSPROF_BASE_SP;
		else if (op->number == (wide ? 6 : 5))
			*base = SYSPROF_BASE_FP0;
	}
	free(frame);
	return true;
}

static void judge(unsigned long pc, bool interrupted, u8 base, long off)
{
	static unsigned long last_shown;
	static int shown;
	struct sysprof_span span;
	struct sysprof_rule rule;
	enum sysprof_stop stop = memory_rule(&memory, pc, interrupted, &rule, &span);
	enum verdict verdict = LEFT_OUT;

	if (stop && stop != SYSPROF_ROOT)
		verdict = NO_ANSWER;
	else if (!stop && rule.cfa == base)
		verdict = rule.cfa_off == off ? RIGHT : WRONG;
	counts[verdict]++;
	if (verdict == WRONG && pc - last_shown > PAGE_SIZE && shown++ < MAX_SHOWN) {
		printf("#   wrong at %lx%s: %d, against %ld\n", pc - memory.bias,
		       interrupted ? "" : " (return)", rule.cfa_off, off);
		last_shown = pc;
	}
}

static bool measure(const char *path)
{
	struct sysprof_window window;
	double right, wrong;
	long off = 0, total;
	struct op op;
	bool ok;
	u8 base;

	memory_load(&memory, path, WHERE);
	sysprof_open_tables(&memory.tables, &memory.code);
	memory.tables.eh_frame = (struct sysprof_eh_frame){};
	tables = dwarf_getcfi_elf(memory.elf);
	sysprof_window_init(&window, &memory.code, memory.code.start, memory.code.end);
	for (int i = 0; i < NR_VERDICTS; i++)
		counts[i] = 0;

	for (unsigned long pc = memory.code.start; pc < memory.code.end; pc += op.len) {
		if (!read_row(pc, &base, &off) || !sysprof_decode(&window, pc, &op)) {
			op.len = 1;
		} else if (base != SYSPROF_BASE_UNKNOWN && !sysprof_is_padding(&op)) {
			judge(pc, true, base, off);
			if (op.code == OP_CALL ||
			    (op.code == OP_GROUP5 && op.select == GROUP5_CALL))
				judge(pc + op.len, false, base, off);
		}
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
	bool ok = true;

	printf("1..%d\n", argc - 1);
	while (*++argv)
		ok &= measure(*argv);
	return !ok;
}
