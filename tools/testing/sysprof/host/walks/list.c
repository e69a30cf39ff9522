// SPDX-License-Identifier: GPL-2.0
/*
 * The walk of an interpreter's frames, on forged memory and by offsets that are nonsense:
 * it keeps to its budget and to its room, and reads only whole words.
 *
 * An input is a list of changes to a sound list and to its shape.
 */
#include <linux/uaccess.h>

#include "input.h"
#include "list.h"

#define BASE		0x10000UL
#define ADDRESS(word)	(BASE + (word) * sizeof(u64))
#define NR_FRAMES	8
#define FRAME_WORDS	4
#define MAX_DEPTH	512
#define THREAD_POINTER	0x7000

/* Where things begin, in words. */
enum { ROOT, GROUP, THREAD = GROUP + 2, CODE = THREAD + 3, TEXT = CODE + 3, FRAMES = TEXT + 4 };

static u64 memory[FRAMES + NR_FRAMES * FRAME_WORDS];
static unsigned long unreadable;
static int nr_reads;

int get_user_word(u64 *word, unsigned long addr)
{
	assert(!(addr % sizeof(u64)) && ++nr_reads <= SYSPROF_LIST_BUDGET);
	if (addr - BASE >= sizeof(memory)) {
		unreadable = addr;
		return -1;
	}
	*word = memory[(addr - BASE) / sizeof(u64)];
	return 0;
}

static void make_sound_list(void)
{
	const u64 head[] = {
		[ROOT]		= ADDRESS(GROUP),
		[GROUP]		= 0, ADDRESS(THREAD),
		[THREAD]	= 0, THREAD_POINTER, ADDRESS(FRAMES),
		[CODE]		= BASE, 1, ADDRESS(TEXT),
		[TEXT]		= 19, 'a', 'b', 'c',
	};

	memset(memory, 0, sizeof(memory));
	memcpy(memory, head, sizeof(head));
	for (size_t at = FRAMES; at < ARRAY_SIZE(memory); at += FRAME_WORDS) {
		memory[at] = at + FRAME_WORDS < ARRAY_SIZE(memory) ? ADDRESS(at + FRAME_WORDS) : 0;
		memory[at + 1] = ADDRESS(CODE);
	}
}

static void change_something(struct sysprof_list_shape *shape)
{
	u8 what = take(1), where = take(1);

	if (what < 128)
		memory[where % ARRAY_SIZE(memory)] = ADDRESS(what % ARRAY_SIZE(memory));
	else if (what < 192)
		memory[where % ARRAY_SIZE(memory)] = take(1 << what % 4);
	else
		((u8 *)shape)[where % sizeof(*shape)] = take(1);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct sysprof_list_shape shape = {
		.first_thread = 8, .thread_key = 8, .top = 16, .top_inner = -1,
		.code = 8, .position = 16, .mark = 24, .number = 8,
		.nr_texts = 1, .texts = { { .pointer = 16, .unit = 1, .data = 8, .most = 256 } },
	};
	struct sysprof_list list = {};
	unsigned long fault;
	unsigned int max;

	input = data;
	input_left = size;
	max = MAX_DEPTH - take(2) % MAX_DEPTH;
	make_sound_list();
	while (input_left)
		change_something(&shape);
	/* The one number that sysprof_lists checks. */
	shape.nr_texts %= SYSPROF_MAX_TEXTS + 1;

	list.frames = calloc(max, sizeof(*list.frames));
	nr_reads = 0;
	unreadable = 0;
	fault = sysprof_list_walk(&list, max, &shape, BASE, THREAD_POINTER);
	assert(list.nr <= max && list.stop < SYSPROF_NR_STOPS && (list.stop || !list.nr));
	assert(fault == unreadable && (!fault || list.stop == SYSPROF_UNREADABLE));
	long_walks += list.nr >= NR_FRAMES && list.frames[0].digest;
	free(list.frames);
	return 0;
}
