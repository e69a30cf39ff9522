// SPDX-License-Identifier: GPL-2.0
/* Whole stacks with no frame pointers, from each build of subject.c. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "trace.h"

#define MAIN	" main ... _start|__start"
#define FEW_SAMPLES	400
#define MANY_SAMPLES	(16 * FEW_SAMPLES)

/* Checks that the stacks are whole but for a few in a thousand. */
static struct trace *profile_build(const char *name, const char *shape, int nr, int per_mille)
{
	struct trace *trace;
	int with_user;

	note("%s, %d samples", name, nr);
	set("trace", "\n");
	trace = profile(spawn_program(name, shape), nr);
	with_user = trace->nr_samples - count_samples(trace, NULL, "none:");
	/* x86-64 GCC's table loses bp in this epilogue, and the caller may need it. */
	with_user -= count_samples(trace, NULL, "no_rule: realigned *");
	check_min(count_samples(trace, NULL, "root: ..."), with_user * (1000 - per_mille) / 1000);
	return trace;
}

/*
 * @verify fails the test on a wrong stack, and returns whether it has seen enough
 * right ones. A chain's share of the time differs tenfold between hosts, so the
 * profile grows until it has.
 */
static void try_each_build(const char *shape, int per_mille, bool (*verify)(struct trace *trace))
{
	char builds[] = BUILDS, *rest = builds, name[64];

	set("options/event-fork", "1");
	while (rest) {
		snprintf(name, sizeof(name), "subject-%s", strsep(&rest, " "));
		for (int nr = FEW_SAMPLES; !verify(profile_build(name, shape, nr, per_mille));
		     nr *= 2)
			check(nr < MANY_SAMPLES, "a chain is missing, or has too few samples");
	}
}

static bool verify_frames(struct trace *trace)
{
	static const char * const chains[] = {
		"jump_table frames" MAIN,
		"with_alloca jump_table frames" MAIN,
		"with_alloca huge_frame jump_table frames" MAIN,
		"with_alloca huge_frame realigned jump_table frames" MAIN,
		"with_alloca huge_frame realigned shrink_wrapped jump_table frames" MAIN,
	};
	char pattern[256];
	bool seen_all = true;
	int sum = 0;

	for (size_t i = 0; i < sizeof(chains) / sizeof(*chains); i++) {
		int count;

		snprintf(pattern, sizeof(pattern), "root: leaf %s", chains[i]);
		count = count_samples(trace, NULL, pattern);
		seen_all &= count > 0;
		sum += count;
	}
	check_eq(sum, count_samples(trace, NULL, "leaf ..."));
	return seen_all;
}

TEST(frames_of_every_shape)
{
	try_each_build("frames", 2, verify_frames);
}

static bool verify_endless(struct trace *trace)
{
	return check_user(trace, "endless_leaf ...", "root: endless_leaf endless" MAIN) >= 300;
}

TEST(a_leaf_that_never_returns)
{
	try_each_build("endless", 2, verify_endless);
}

static bool verify_signals(struct trace *trace)
{
	int own_stack = check_user(trace, "leaf handler ...",
				   "root: leaf handler * ... signals" MAIN);
	int other_stack = check_user(trace, "leaf with_alloca ...",
				     "root: leaf with_alloca info_handler * ... signals" MAIN);

	return own_stack >= 3 && other_stack >= 3;
}

/* While the kernel swaps a task's registers for a signal's, they are of neither frame. */
TEST(signal_handlers_on_either_stack)
{
	try_each_build("signals", 60, verify_signals);
}

static bool verify_threads(struct trace *trace)
{
	return check_user(trace, "leaf ...", "root: leaf thread * *") >= 30;
}

/* A MIPS system call does not save s8, and exit never comes back to where it is saved. */
TEST(threads_have_a_root)
{
	try_each_build("threads", 60, verify_threads);
}

static bool verify_library(struct trace *trace)
{
	int called_back = check_user(trace, "leaf ...",
				     "root: leaf compare * ... call_library" MAIN);

	/* A 32-bit x86 program makes its system calls through the vDSO, the first in raise(). */
	check_user(trace, "@[vdso] ...", "root: @[vdso] * ... call_library|raise" MAIN);
	return called_back >= 10 &&
	       count_samples(trace, NULL, "root: @[vdso] * ... call_library" MAIN);
}

/* The table of the 32-bit x86 glibc leaves out a push in memcpy(). */
TEST(the_c_library_and_the_vdso)
{
	try_each_build("library", 20, verify_library);
}
