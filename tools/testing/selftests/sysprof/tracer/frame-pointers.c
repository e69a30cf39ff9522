// SPDX-License-Identifier: GPL-2.0
/* x86 user stacks by frame pointer alone, true ones and forged ones. */

#include "trace.h"

struct link {
	void	*next;
	void	*return_address;
};

static struct trace *by_frame_pointer(pid_t pid, int nr)
{
	set("sysprof_eh_frame", "0");
	return profile(pid, nr);
}

TEST_BOTH(a_64_bit_chain_is_followed)
{
	struct trace *trace = by_frame_pointer(spawn(outer), 100);

	check_min(count_samples(trace, NULL, "spin inner outer spawn ... main ..."), 90);
}

TEST_BOTH(a_32_bit_chain_is_followed_from_user_and_kernel_mode)
{
	struct trace *trace = by_frame_pointer(spawn_program("chain32", NULL), 400);

	check_min(count_samples(trace, "none:", "narrow_spin narrow_outer main ..."), 10);
	check_min(count_samples(trace, "root: ...", "narrow_spin narrow_outer main ..."), 10);
}

/* One instruction, so that no tick finds it with its frame pointer not yet forged. */
asm(".pushsection .text\n"
	".type spin_on, @function\n"
	"spin_on: jmp spin_on\n"
	".size spin_on, . - spin_on\n"
	".popsection");

static void (*forge)(struct link *links);

static void spin_on_forged(void)
{
	struct link links[2] = {
		{ &links[1], (char *)inner + 1 }, { NULL, (char *)outer + 1 },
	};

	forge(links);
	asm volatile("mov %0, %%rbp; jmp spin_on" : : "r" (links) : "memory");
	__builtin_unreachable();
}

/* The parser has checked by now that no entry is out of place. */
static void check_forged(void (*how)(struct link *links), const char *wanted)
{
	forge = how;
	check_min(check_user(by_frame_pointer(spawn(spin_on_forged), 30), "spin_on ...", wanted),
		  20);
}

#define FORGED(name, change, wanted)				\
	static void forge_##name(struct link *links)		\
	{							\
		change;						\
	}							\
	TEST_BOTH(name)						\
	{							\
		check_forged(forge_##name, wanted);		\
	}

FORGED(a_null_frame_pointer_is_the_root, links[1].next = NULL, "root: spin_on inner outer")
FORGED(a_loop_makes_no_progress, links[1].next = links, "no_progress: spin_on inner outer")
FORGED(a_frame_that_is_its_own_caller_makes_no_progress, links[0].next = links,
	"no_progress: spin_on inner")
FORGED(a_misaligned_frame_is_unreadable, links[0].next += 1, "unreadable: spin_on inner")
FORGED(an_unmapped_frame_is_unreadable, links[0].next = (void *)0x7fffffffef00,
	"unreadable: spin_on inner")
FORGED(a_frame_in_the_kernel_is_unreadable, links[0].next = (void *)0xffffffff81000000,
	"unreadable: spin_on inner")
FORGED(a_kernel_address_is_no_caller, links[1].return_address = (void *)0xffffffff81000000,
	"bad_address: spin_on inner")
FORGED(an_overflow_marker_is_no_caller, links[1].return_address = (void *)-1,
	"bad_address: spin_on inner")
FORGED(a_context_marker_is_no_caller, links[0].return_address = (void *)-128,
	"bad_address: spin_on")
FORGED(an_address_in_data_is_no_caller, links[1].return_address = links,
	"bad_address: spin_on inner")
