// SPDX-License-Identifier: GPL-2.0
/* What only arm64 has. shapes.c covers signed return addresses. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <ucontext.h>
#include <unistd.h>

#include "trace.h"

#define VECTORS	" with_saves vectors main ... _start"

/* Returns how many stacks are cut. */
static int check_vectors(const char *program, const char *length)
{
	struct trace *trace;

	note("%s, %s bytes", program, length);
	set("trace", "\n");
	trace = profile(spawn_program(program, length), 300);
	check_min(check_user(trace, "root: vector_leaf ...", "vector_leaf with_locals" VECTORS), 3);
	check_min(check_user(trace, "root: with_locals ...", "with_locals" VECTORS), 3);
	check_min(check_user(trace, "root: with_saves ...", VECTORS), 3);
	return count_samples(trace, "none:", NULL) - count_samples(trace, "none:", "root: ...");
}

/* The second process of each program finds the first one's rules in the cache. */
TEST(frames_hold_vectors_of_any_length)
{
	check_eq(check_vectors("vectors-gcc", "16"), 0);
	check_eq(check_vectors("vectors-gcc", "256"), 0);
	/* Its tables leave out prologues and epilogues. */
	check_vectors("vectors-clang", "64");
	check_vectors("vectors-clang", "32");
}

static __frame void on_tagged_stack(void)
{
	size_t size = 1 << 20;
	ucontext_t context;

	must(prctl(PR_SET_TAGGED_ADDR_CTRL, PR_TAGGED_ADDR_ENABLE, 0, 0, 0));
	must(getcontext(&context));
	context.uc_stack.ss_sp = (char *)malloc(size) + (0xa5UL << 56);
	context.uc_stack.ss_size = size;
	context.uc_link = NULL;
	makecontext(&context, outer, 0);
	setcontext(&context);
}

TEST_BOTH(a_stack_may_have_a_tag)
{
	struct trace *trace = profile(spawn(on_tagged_stack), 100);

	check_min(check_user(trace, "spin ...", "root: spin inner outer *"), 90);
}

TEST_BOTH(a_32_bit_task_has_its_program_counter_and_is_cut)
{
	struct trace *trace = profile_user(spawn_program("arm32", NULL), 100);

	check_min(check_user(trace, "narrow_spin ...", "no_rule: narrow_spin"), 100);
	check_eq(stat_now("user_stacks_whole"), 0);
}

static __frame void read_zeroes(void)
{
	static char buffer[2048];
	int fd = open("/dev/zero", O_RDONLY);

	for (;;)
		must(read(fd, buffer, sizeof(buffer)));
}

/* Each call is short, so ticks fall in prologues and epilogues too. */
TEST(a_kernel_function_with_no_frame_record_keeps_its_caller)
{
	struct trace *trace = profile(spawn(read_zeroes), 1500);

	check_min(check_kernel(trace, "__arch_clear_user ...",
			       "root: __arch_clear_user read_zero vfs_read ksys_read ..."), 100);
	check_min(check_kernel(trace, "read_zero ...", "root: read_zero vfs_read ksys_read ..."),
		  5);
	check_min(check_kernel(trace, "vfs_read ...", "root: vfs_read ksys_read __arm64* ..."), 5);
	check_min(check_kernel(trace, "ksys_read ...", "root: ksys_read __arm64_sys_read ..."), 5);
	check_eq(count_samples(trace, "root|none: ...", NULL), trace->nr_samples);
}
