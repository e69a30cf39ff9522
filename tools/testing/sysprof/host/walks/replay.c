// SPDX-License-Identifier: GPL-2.0
/*
 * The fast path against the step: whatever the rules and the stack, a replay records
 * what single steps would, ends where they would be, and reads only the live stack.
 *
 * An input is a list of changes to a sound stack and its rules. Part way through, a trail
 * is laid, after which the rules stay as they are.
 */
#include <linux/sysprof_replay.h>

#include "input.h"

#define WORD		sizeof(long)
#define NR_FUNCTIONS	16
#define NR_WORDS	128
#define FRAME_WORDS	4
#define MAX_DEPTH	64
#define CODE		0x1000UL
#define STACK		0x8000UL
#define LIMIT		(STACK + NR_WORDS * WORD)
#define OWNER		1

static struct sysprof_answer answers[NR_FUNCTIONS];
static unsigned long stack[NR_WORDS], lowest;

static bool read_word(unsigned long addr, unsigned long limit, unsigned long *val)
{
	assert(addr >= lowest && addr < limit && limit == LIMIT && IS_ALIGNED(addr, WORD));
	if (addr < STACK)
		return false;
	*val = stack[(addr - STACK) / WORD];
	return true;
}

static bool load(const struct sysprof_frame *frame, unsigned long addr, unsigned long *val)
{
	if (addr < STACK)
		return false;
	*val = stack[(addr - STACK) / WORD];
	return true;
}

static bool no_reg(const struct sysprof_frame *frame, unsigned int reg, unsigned long *val)
{
	return false;
}

/* Every other function hangs on its frame pointer. */
static void make_sound_stack(void)
{
	for (int i = 0; i < NR_FUNCTIONS; i++) {
		answers[i] = (struct sysprof_answer){ .rule = sysprof_chain_rule(WORD) };
		if (i % 2) {
			answers[i].rule.cfa = SYSPROF_BASE_SP;
			answers[i].rule.cfa_off = FRAME_WORDS * WORD;
		}
	}
	for (int i = 0; i < NR_WORDS; i++) {
		if (i % FRAME_WORDS == FRAME_WORDS - 1)
			stack[i] = CODE + (i / FRAME_WORDS + 1) % NR_FUNCTIONS;
		else
			stack[i] = STACK + (i + FRAME_WORDS) * WORD;
	}
}

/* Mostly a small number, or a small multiple of the word size. */
static long take_offset(void)
{
	u8 kind = take(1);

	if (kind > 250)
		return take(8);
	return (s8)take(1) * (long)(kind > 230 ? 1 : WORD);
}

static u8 take_base(void)
{
	u8 base = take(1);

	return (base & SYSPROF_LOAD) | (base & ~SYSPROF_LOAD) % (SYSPROF_BASE_REG + 1);
}

/* The kinds of change, of which the first few are to a rule. */
#define RULE_CHANGES	8
#define CHANGES		15

static void change_something(struct sysprof_frame *start, u8 first_kind)
{
	u8 what = take(1), which = take(1);
	struct sysprof_answer *answer = &answers[which % NR_FUNCTIONS];
	struct sysprof_rule *rule = &answer->rule;

	switch (first_kind + what % (CHANGES - first_kind)) {
	case 0:
		rule->cfa = take_base();
		break;
	case 1:
		rule->cfa_off = take_offset();
		break;
	case 2:
		rule->ra = take_base();
		break;
	case 3:
		rule->ra_off = take_offset();
		break;
	case 4:
		rule->fp[0] = take_base();
		rule->fp_off[0] = take_offset();
		break;
	case 5:
		rule->flags = take(1);
		break;
	case 6:
		rule->cfa_add = take(1);
		break;
	case 7:
		answer->stop = take(1) % SYSPROF_NR_STOPS;
		break;
	case 8:
		stack[which % NR_WORDS] = take_offset();
		break;
	case 9:
		stack[which % NR_WORDS] += take_offset();
		break;
	case 10:
		stack[which % NR_WORDS] = CODE + take(1) % NR_FUNCTIONS;
		break;
	case 11:
		start->sp += take_offset();
		break;
	case 12:
		start->fp[0] += take_offset();
		break;
	case 13:
		start->pc = CODE + which % NR_FUNCTIONS;
		start->sp = STACK + which % (NR_WORDS / FRAME_WORDS) * FRAME_WORDS * WORD;
		start->fp[0] = start->sp + (FRAME_WORDS - 2) * WORD;
		break;
	default:
		start->fp_known = which % 2;
	}
}

/* Another owner has other rules for the same addresses. */
static void remember_all(struct sysprof_recent *table, struct sysprof_frame frame, u8 foreign)
{
	for (int i = 0; i < NR_FUNCTIONS; i++) {
		int function = (i + foreign) % NR_FUNCTIONS;

		frame.pc = CODE + function;
		sysprof_remember(table, OWNER, &frame, &answers[function], BIT(function));
	}
	frame.pc = CODE + foreign % NR_FUNCTIONS;
	sysprof_remember(table, OWNER + 13, &frame, &answers[(foreign + 1) % NR_FUNCTIONS], 0);
}

static bool can_step_without_fp(struct sysprof_frame frame)
{
	struct sysprof_rule rule = answers[frame.pc - CODE].rule;

	rule.fp[0] = SYSPROF_BASE_UNKNOWN;
	return !sysprof_apply_rule(&frame, &rule, load, no_reg);
}

/* The stack was a few frames shallower then, or as deep. */
static void lay_trail(struct sysprof_trail *trail, const struct sysprof_recent *table,
		      struct sysprof_frame from, u8 choice, unsigned int max)
{
	unsigned long pcs[8];
	struct sysprof_replayed done;
	unsigned int nr = 0;

	lowest = from.sp;
	sysprof_replay(table, OWNER, NULL, &from, pcs, NULL, &nr, (choice + 3) % ARRAY_SIZE(pcs),
		       &done, read_word);
	sysprof_trail_lay(trail, table, OWNER,
			  sysprof_retrace(table, OWNER, trail, &from, max, read_word));
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static struct sysprof_recent table[1 << SYSPROF_RECENT_BITS];
	static struct sysprof_trail trail;
	struct sysprof_frame fast, slow = {
		.pc = CODE, .sp = STACK, .fp = { STACK + (FRAME_WORDS - 2) * WORD },
		.limit = LIMIT, .fp_known = BIT(0), .word = WORD,
	};
	unsigned long replayed[MAX_DEPTH], sps[MAX_DEPTH], stepped[MAX_DEPTH], crossed = 0;
	enum sysprof_stop fast_stop, slow_stop = SYSPROF_OK;
	unsigned int nr_replayed = 0, nr_stepped = 0, max, trail_max;
	struct sysprof_replayed done;
	u8 foreign, early;

	input = data;
	input_left = size;
	max = MAX_DEPTH - take(1) % MAX_DEPTH;
	foreign = take(1);
	trail_max = MAX_DEPTH - take(1) % MAX_DEPTH;
	make_sound_stack();
	for (early = take(1) % 16; early && input_left; early--)
		change_something(&slow, 0);
	memset(table, 0, 14 * sizeof(*table));
	remember_all(table, slow, foreign);
	lay_trail(&trail, table, slow, take(1), trail_max);
	while (input_left)
		change_something(&slow, RULE_CHANGES);

	fast = slow;
	lowest = fast.sp;
	fast_stop = sysprof_replay(table, OWNER, &trail, &fast, replayed, sps, &nr_replayed, max,
				   &done, read_word);
	sysprof_copy_shared(&trail, replayed, sps, &done);
	assert(nr_replayed <= max);
	while (nr_stepped < nr_replayed) {
		assert(!slow_stop && slow.pc - CODE < NR_FUNCTIONS);
		assert(replayed[nr_stepped] == slow.pc && sps[nr_stepped] == slow.sp);
		crossed |= BIT(slow.pc - CODE);
		slow_stop = sysprof_step(&slow, &answers[slow.pc - CODE], stepped, &nr_stepped, max,
					 load, no_reg);
		/* A replay reads a saved frame register only when that is needed. */
		if (slow_stop == SYSPROF_UNREADABLE && can_step_without_fp(slow))
			return 0;
	}
	assert(fast_stop == slow_stop && done.marks == crossed);
	if (!fast_stop) {
		assert(fast.pc == slow.pc && fast.sp == slow.sp && !fast.interrupted);
		assert(fast.fp_known == (slow.fp_known & BIT(0)));
		assert(!(fast.fp_known & BIT(0)) || fast.fp[0] == slow.fp[0]);
	}
	long_walks += done.nr_shared > 2 && nr_replayed > done.nr_shared;
	return 0;
}
