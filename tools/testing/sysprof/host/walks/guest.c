// SPDX-License-Identifier: GPL-2.0
/*
 * The guest walker on a hostile guest: it stays within its bounds, reads only pages
 * that it has pinned, lets go of them all, and changes nothing.
 *
 * An input is a list of changes to a sound guest, its page tables included, whose
 * kernel is in a system call.
 */
#include <sanitizer/asan_interface.h>

#include <linux/mm.h>
#include <linux/sysprof_guest.h>

#include <asm/ptrace.h>
#include <asm/segment.h>

#include "input.h"

/* The pages of the guest, which are mapped at their own addresses. */
enum { TABLE_1 = 1, CODE = TABLE_1 + 5, KERNEL_STACK, USER_STACK, NR_PAGES };

#define ADDRESS(page)	((page) * PAGE_SIZE)
#define HOST_BASE	0x100000UL
#define NR_FRAMES	4
#define MAX_DEPTH	512
/* Each of the walker's 256 lookups reads five tables and the page. */
#define MAX_PINS	(256 * 6)

/* call .+5; leave; ret */
static const u8 function[] = { 0xe8, 0, 0, 0, 0, 0xc9, 0xc3 };
#define RETURN_ADDRESS	(ADDRESS(CODE) + 16 + 5)

struct page {
	u8	*bytes;
	int	pins;
};

static u8 memory[NR_PAGES * PAGE_SIZE], before[sizeof(memory)];
static struct page pages[NR_PAGES];
static int nr_pins;

static unsigned long host_address(u64 gpa)
{
	return gpa < sizeof(memory) ? HOST_BASE + gpa : 0;
}

bool get_user_page_fast_only(unsigned long addr, unsigned int flags, struct page **page)
{
	assert(!flags && addr - HOST_BASE < sizeof(memory) && ++nr_pins <= MAX_PINS);
	*page = &pages[(addr - HOST_BASE) / PAGE_SIZE];
	(*page)->bytes = memory + (addr - HOST_BASE);
	(*page)->pins++;
	ASAN_UNPOISON_MEMORY_REGION((*page)->bytes, PAGE_SIZE);
	return true;
}

void put_page(struct page *page)
{
	assert(page->pins > 0);
	if (!--page->pins)
		ASAN_POISON_MEMORY_REGION(page->bytes, PAGE_SIZE);
}

void *page_address(const struct page *page)
{
	return page->bytes;
}

static void store(u64 addr, u64 value, size_t size)
{
	memcpy(memory + addr, &value, size);
}

static u64 make_tables(int levels)
{
	size_t size = levels == 2 ? 4 : 8;

	for (int i = 0; i < NR_PAGES; i++)
		store(ADDRESS(TABLE_1) + i * size, ADDRESS(i) | _PAGE_PRESENT | _PAGE_USER, size);
	for (int i = 1; i < levels; i++)
		store(ADDRESS(TABLE_1 + i), ADDRESS(TABLE_1 + i - 1) | _PAGE_PRESENT | _PAGE_USER,
		      size);
	return ADDRESS(TABLE_1 + levels - 1);
}

/* Returns where the frames end. */
static u64 make_chain(u64 at, size_t word)
{
	for (int i = 1; i <= NR_FRAMES; i++, at += 2 * word) {
		store(at, i < NR_FRAMES ? at + 2 * word : 0, word);
		store(at + word, RETURN_ADDRESS, word);
	}
	return at;
}

static void make_sound_guest(struct sysprof_guest_regs *regs, u8 mode)
{
	static const u8 levels[] = { 4, 5, 0, 2, 3 };
	const struct pt_regs entry = {
		.ip = RETURN_ADDRESS, .sp = ADDRESS(USER_STACK), .bp = ADDRESS(USER_STACK),
		.cs = __USER_CS, .ss = __USER_DS,
	};

	*regs = (struct sysprof_guest_regs){
		.ip = RETURN_ADDRESS, .sp = ADDRESS(KERNEL_STACK), .bp = ADDRESS(KERNEL_STACK),
		.levels = levels[mode % 8 % ARRAY_SIZE(levels)], .pse = mode & 8, .user = mode & 16,
	};
	regs->word = mode > 240 ? 0 : regs->levels > 3 && !(mode & 32) ? 8 : 4;
	memset(memory, 0, sizeof(memory));
	regs->cr3 = make_tables(regs->levels);
	memcpy(memory + RETURN_ADDRESS - 5, function, sizeof(function));
	memcpy(memory + make_chain(regs->sp, regs->word), &entry, sizeof(entry));
	make_chain(entry.sp, regs->word);
}

/* All that matters lies near the start of a page. */
static void change_something(struct sysprof_guest_regs *regs)
{
	u64 *registers[] = { &regs->ip, &regs->sp, &regs->bp, &regs->cr3 };
	u8 what = take(1), offset = take(1);
	size_t size = 1 << what % 4;

	if (what < 240)
		store(ADDRESS(what / 4 % NR_PAGES) + offset, take(size), size);
	else
		*registers[offset % ARRAY_SIZE(registers)] ^= take(size);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	struct sysprof_guest_stacks stacks = {};
	struct sysprof_vcpu vcpu = { .host_address = host_address };
	s8 trust;

	input = data;
	input_left = size;
	make_sound_guest(&vcpu.regs, take(1));
	stacks.max = MAX_DEPTH - take(2) % (MAX_DEPTH - SYSPROF_GUEST_LONG_CHAIN + 1);
	stacks.frames = calloc(stacks.max, sizeof(*stacks.frames));
	trust = take(1);
	vcpu.trust = &trust;
	while (input_left)
		change_something(&vcpu.regs);
	memcpy(before, memory, sizeof(memory));

	nr_pins = 0;
	ASAN_POISON_MEMORY_REGION(memory, sizeof(memory));
	sysprof_arch_walk_guest(&vcpu, &stacks);
	ASAN_UNPOISON_MEMORY_REGION(memory, sizeof(memory));

	for (int i = 0; i < NR_PAGES; i++)
		assert(!pages[i].pins);
	assert(!memcmp(before, memory, sizeof(memory)));
	assert(stacks.nr[0] + stacks.nr[1] <= stacks.max && stacks.frames[0] == vcpu.regs.ip);
	for (int i = 0; i < 2; i++)
		assert(stacks.stop[i] < SYSPROF_NR_STOPS && (stacks.stop[i] || !stacks.nr[i]));
	long_walks += stacks.nr[0] > NR_FRAMES && stacks.nr[1] > NR_FRAMES;
	free(stacks.frames);
	return 0;
}
