// SPDX-License-Identifier: GPL-2.0
/* The entry point for libFuzzer and for random.c. */
#include <assert.h>
#include <string.h>

#include "fuzz.h"

#define HEADER		4
#define BUDGET		20000
/* A finder notices that the budget is gone within one step of its work. */
#define OVERDRAFT	512
#define MAX_DEPTH	512

long fuzz_walks, fuzz_steps;
static struct memory memory;

static unsigned long any_address(unsigned long number)
{
	return memory.base + number % memory.size;
}

/* The input is the stack too. Its values are bent into the code, so that walks go on. */
static bool load(const struct sysprof_frame *state, unsigned long addr, unsigned long *val)
{
	u32 word;

	if (memory.code.read(&memory.code, addr, &word, sizeof(word)))
		return false;
	*val = any_address(word);
	return true;
}

static bool reg(const struct sysprof_frame *state, unsigned int nr, unsigned long *val)
{
	*val = any_address(state->sp * (nr + 1));
	return true;
}

static void walk(unsigned long pc, bool interrupted)
{
	struct sysprof_frame state = {
		.pc = pc, .sp = memory.base, .fp = { memory.base + 64, memory.base + 128 },
		.fp_known = 3, .limit = UINT32_MAX, .word = memory.code.word,
		.interrupted = interrupted,
	};
	struct sysprof_rule rule;
	enum sysprof_stop stop = SYSPROF_OK;

	memory.code.budget = BUDGET;
	fuzz_walks++;
	for (int depth = 0; depth < MAX_DEPTH && !stop; depth++) {
		struct sysprof_span span = { state.pc, state.pc };
		unsigned long sp = state.sp;

		if (state.pc < memory.code.start || state.pc >= memory.code.end)
			break;
		stop = sysprof_find_rule(&memory.code, &memory.tables, state.pc, state.interrupted,
					 &rule, &span);
		assert(stop < SYSPROF_NR_STOPS && memory.code.budget >= -OVERDRAFT);
		assert(span.first <= state.pc && state.pc <= span.last);
		stop = stop ?: sysprof_apply_rule(&state, &rule, load, reg);
		assert(stop || rule.flags & SYSPROF_RULE_SIGNAL || state.sp >= sp);
		fuzz_steps += !stop && !depth;
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	unsigned long pc;

	if (size <= HEADER)
		return 0;
	pc = data[1] | data[2] << 8 | data[3] << 16;
	/* A copy, so that a sanitizer knows its bounds. */
	memory = (struct memory){};
	memory_wrap(&memory, memcpy(malloc(size - HEADER), data + HEADER, size - HEADER),
		    size - HEADER, FUZZ_BASE);
	fuzz_prepare(&memory, data[0]);
	walk(any_address(pc), true);
	walk(any_address(pc), false);
	free(memory.index);
	free(memory.bytes);
	return 0;
}
