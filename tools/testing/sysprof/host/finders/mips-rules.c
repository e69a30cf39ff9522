// SPDX-License-Identifier: GPL-2.0
/*
 * Prints the rule for each address on standard input, for mips-tables.py.
 *
 *	in:	ADDRESS INTERRUPTED
 *	out:	CFA RA WORK, such as "r29+32 c-4 57"; or "stop REASON WORK"
 */
#include "mips-abi.h"

#define WHERE	0x10000000

static int reg_of(unsigned int base)
{
	static const int regs[] = { [SYSPROF_BASE_FP0] = 30, [SYSPROF_BASE_FP1] = 17,
				    [SYSPROF_BASE_SP] = 29 };

	return base <= SYSPROF_BASE_SP ? regs[base] : (int)base - SYSPROF_BASE_REG;
}

int main(int argc, char **argv)
{
	struct sysprof_span span = {};
	struct sysprof_rule rule = {};
	enum sysprof_stop stop = SYSPROF_OK;
	int interrupted, was_interrupted = 0;
	struct memory memory;
	unsigned long pc;

	if (argc != 2)
		errx(2, "usage: mips-rules FILE");
	memory_load(&memory, argv[1], WHERE);
	memory.code.abi = mips_abi(&memory.header);
	while (scanf("%lx %d", &pc, &interrupted) == 2) {
		pc += memory.bias;
		/* As the kernel's cache would, so that spans are measured too. */
		if (!interrupted || !was_interrupted || pc < span.first || pc > span.last)
			stop = memory_rule(&memory, pc, interrupted, &rule, &span);
		was_interrupted = interrupted;
		if (stop)
			printf("stop %d", stop);
		else if (rule.ra == (SYSPROF_BASE_CFA | SYSPROF_LOAD))
			printf("r%d%+d c%+d", reg_of(rule.cfa), rule.cfa_off, rule.ra_off);
		else if (rule.ra & SYSPROF_LOAD)
			printf("r%d%+d [r%d%+d]", reg_of(rule.cfa & ~SYSPROF_LOAD), rule.cfa_off,
			       reg_of(rule.ra & ~SYSPROF_LOAD), rule.ra_off);
		else
			printf("r%d%+d r%d", reg_of(rule.cfa), rule.cfa_off, reg_of(rule.ra));
		printf(" %d\n", TASK_BUDGET - memory.code.budget);
	}
	return 0;
}
