// SPDX-License-Identifier: GPL-2.0
/* Whole stacks with no frame pointers, from each build of subject.c. */
#include <stdio.h>
#include <string.h>

#include "trace.h"

#define MAIN	" main ... _start|__start"

/* Runs a check on each build, and that its stacks are whole but for a few in a thousand. */
static void try_each_build(const char *shape, int per_mille, void (*verify)(struct trace *trace))
{
	char builds[] = BUILDS, *rest = builds, name[64];

	set("options/event-fork", "1");
	while (rest) {
		struct trace *trace;
		int with_user;
		pid_t pid;

		snprintf(name, sizeof(name), "subject-%s", strsep(&rest, " "));
		note("%s", name);
		set("trace", "\n");
		pid = spawn_program(name, shape);
		sample_only(pid);
		/* Under the kernel's checkers, signals leave little time to their handlers. */
		await_stat("user", 30);
		await_stat("samples", 400);
		finish(pid);
		trace = stop_and_read();
		with_user = trace->nr_samples - count_samples(trace, NULL, "none:");
		/* x86-64 GCC's table loses bp in this epilogue, and the caller may need it. */
		with_user -= count_samples(trace, NULL, "no_rule: realigned *");
		check_min(count_samples(trace, NULL, "root: ..."),
			  with_user * (1000 - per_mille) / 1000);
		verify(trace);
	}
}

static void verify_frames(struct trace *trace)
{
	static const char * const chains[] = {
		"jump_table frames" MAIN,
		"with_alloca jump_table frames" MAIN,
		"with_alloca huge_frame jump_table frames" MAIN,
		"with_alloca huge_frame realigned jump_table frames" MAIN,
		"with_alloca huge_frame realigned shrink_wrapped jump_table frames" MAIN,
	};
	char pattern[256];
	int sum = 0;

	for (size_t i = 0; i < sizeof(chains) / sizeof(*chains); i++) {
		snprintf(pattern, sizeof(pattern), "root: leaf %s", chains[i]);
		check_min(count_samples(trace, NULL, pattern), 1);
		sum += count_samples(trace, NULL, pattern);
	}
	check_eq(sum, count_samples(trace, NULL, "leaf ..."));
}

TEST(frames_of_every_shape)
{
	try_each_build("frames", 2, verify_frames);
}

static void verify_endless(struct trace *trace)
{
	check_min(check_user(trace, "endless_leaf ...", "root: endless_leaf endless" MAIN), 300);
}

TEST(a_leaf_that_never_returns)
{
	try_each_build("endless", 2, verify_endless);
}

static void verify_signals(struct trace *trace)
{
	check_min(check_user(trace, "leaf handler ...", "root: leaf handler * ... signals" MAIN),
		  3);
	check_min(check_user(trace, "leaf with_alloca ...",
			     "root: leaf with_alloca info_handler * ... signals" MAIN), 3);
}

/* While the kernel swaps a task's registers for a signal's, they are of neither frame. */
TEST(signal_handlers_on_either_stack)
{
	try_each_build("signals", 60, verify_signals);
}

static void verify_threads(struct trace *trace)
{
	check_min(check_user(trace, "leaf ...", "root: leaf thread * *"), 30);
}

/* A MIPS system call does not save s8, and exit never comes back to where it is saved. */
TEST(threads_have_a_root)
{
	try_each_build("threads", 60, verify_threads);
}

static void verify_library(struct trace *trace)
{
	check_min(check_user(trace, "leaf ...", "root: leaf compare * ... call_library" MAIN), 10);
	/* A 32-bit x86 program makes its system calls through the vDSO, the first in raise(). */
	check_user(trace, "@[vdso] ...", "root: @[vdso] * ... call_library|raise" MAIN);
	check_min(count_samples(trace, NULL, "root: @[vdso] * ... call_library" MAIN), 1);
}

/* The table of the 32-bit x86 glibc leaves out a push in memcpy(). */
TEST(the_c_library_and_the_vdso)
{
	try_each_build("library", 20, verify_library);
}
