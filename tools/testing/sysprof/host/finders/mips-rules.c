// SPDX-License-Identifier: GPL-2.0
/*
 * Prints the rule for each address on standard input, for mips-tables.py.
 *
 *	in:	ADDRESS INTERRUPTED
 *	out:	CFA RA WORK, such as "r29+32 c-4 57"; or "stop REASON WORK"
 *
 * As in the kernel, a search is first given a small budget, and can end at the
 * rules of earlier searches. A few addresses, picked at random, supply those.
 */
#include "mips-abi.h"

#define WHERE	0x10000000
#define SMALL_BUDGET	250
#define WARM_ONE_IN	32

struct question {
	unsigned long	pc;
	int		interrupted;
};

static struct memory memory;
/* For return addresses and for interrupted ones: a rule or NULL for each halfword. */
static const struct sysprof_rule **cache[2];

static bool known(struct sysprof_code *code, unsigned long pc, bool interrupted,
		  struct sysprof_rule *rule)
{
	if (pc < code->start || pc >= code->end || !cache[interrupted][(pc - code->start) / 2])
		return false;
	*rule = *cache[interrupted][(pc - code->start) / 2];
	return true;
}

static enum sysprof_stop ask(const struct question *question, struct sysprof_rule *rule,
			     struct sysprof_span *span, int *work)
{
	enum sysprof_stop stop;

	*span = (struct sysprof_span){ question->pc, question->pc };
	memory.code.budget = SMALL_BUDGET;
	stop = sysprof_find_rule(&memory.code, &memory.tables, question->pc, question->interrupted,
				 rule, span);
	*work = SMALL_BUDGET - memory.code.budget;
	if (stop == SYSPROF_BUDGET) {
		stop = memory_rule(&memory, question->pc, question->interrupted, rule, span);
		*work += TASK_BUDGET - memory.code.budget;
	}
	return stop;
}

static void warm_cache(const struct question *questions, size_t nr)
{
	for (int i = 0; i < 2; i++)
		cache[i] = calloc((memory.code.end - memory.code.start) / 2, sizeof(*cache[i]));
	memory.code.known = known;

	for (size_t i = 0; i < nr / WARM_ONE_IN; i++) {
		const struct question *question = &questions[random() % nr];
		struct sysprof_rule *rule = malloc(sizeof(*rule));
		struct sysprof_span span;
		int work;

		if (ask(question, rule, &span, &work))
			continue;
		for (unsigned long pc = span.first; pc <= span.last; pc += 2)
			cache[question->interrupted][(pc - memory.code.start) / 2] = rule;
	}
}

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
	struct question *questions = NULL, next;
	size_t nr = 0;
	int work = 0;

	if (argc != 2)
		errx(2, "usage: mips-rules FILE");
	memory_load(&memory, argv[1], WHERE);
	memory.code.abi = mips_abi(&memory.header);
	sysprof_open_tables(&memory.tables, &memory.code);
	while (scanf("%lx %d", &next.pc, &next.interrupted) == 2) {
		next.pc += memory.bias;
		questions = reallocarray(questions, nr + 1, sizeof(next));
		questions[nr++] = next;
	}
	warm_cache(questions, nr);

	for (struct question *q = questions; q < questions + nr; q++) {
		/* As the kernel's cache would, so that spans are measured too. */
		if (!q->interrupted || q == questions || !q[-1].interrupted ||
		    q->pc < span.first || q->pc > span.last)
			stop = ask(q, &rule, &span, &work);
		if (stop)
			printf("stop %d", stop);
		else if (rule.ra == (SYSPROF_BASE_CFA | SYSPROF_LOAD))
			printf("r%d%+d c%+d", reg_of(rule.cfa), rule.cfa_off, rule.ra_off);
		else if (rule.ra & SYSPROF_LOAD)
			printf("r%d%+d [r%d%+d]", reg_of(rule.cfa & ~SYSPROF_LOAD), rule.cfa_off,
			       reg_of(rule.ra & ~SYSPROF_LOAD), rule.ra_off);
		else
			printf("r%d%+d r%d", reg_of(rule.cfa), rule.cfa_off, reg_of(rule.ra));
		printf(" %d\n", work);
	}
	return 0;
}
