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
#define CHANGES_STACK	(SYSPROF_RULE_SIGNAL | SYSPROF_RULE_SWITCH | SYSPROF_RULE_GO)

/* In the first byte of an input: the rest is Go's table, with no file around it. */
#define BARE_GO_TABLE	0x80

long fuzz_walks, fuzz_steps, fuzz_go_steps;
struct fuzz_read fuzz_reads[FUZZ_READS];
static struct memory memory;
static typeof(memory.code.read) read_memory;

static int note_read(struct sysprof_code *code, unsigned long addr, void *buf, size_t len)
{
	static unsigned int next;
	int err = read_memory(code, addr, buf, len);

	if (!err)
		fuzz_reads[next++ % FUZZ_READS] = (struct fuzz_read){ addr - memory.base, len };
	return err;
}

/* A fuzzer would not soon make up a whole program that leads to the table. */
static void take_for_go_table(void)
{
	memory.tables = (struct sysprof_tables){
		.end = memory.code.end, .origin = SYSPROF_ELF, .ptr_size = memory.code.word,
		.go = {
			.text = memory.base, .funcs = memory.base, .names = memory.base,
			.values = memory.base, .text_size = memory.size, .nr_funcs = 4,
			.quantum = 1, .id_offset = 20,
		},
	};
}

static unsigned long any_address(unsigned long number)
{
	return memory.base + number % memory.size;
}

/* The input is the stack too. Its values are bent into the code, so that walks go on. */
static bool load(const struct sysprof_frame *state, unsigned long addr, unsigned long *val)
{
	u32 word;

	if (read_memory(&memory.code, addr, &word, sizeof(word)))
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
		fuzz_go_steps += !stop && rule.flags & SYSPROF_RULE_GO;
		stop = stop ?: sysprof_apply_rule(&state, &rule, load, reg);
		assert(stop || rule.flags & CHANGES_STACK || state.sp >= sp);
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
	read_memory = memory.code.read;
	memory.code.read = note_read;
	fuzz_prepare(&memory, data[0]);
	if (data[0] & BARE_GO_TABLE)
		take_for_go_table();
	walk(any_address(pc), true);
	walk(any_address(pc), false);
	free(memory.index);
	free(memory.bytes);
	return 0;
}
