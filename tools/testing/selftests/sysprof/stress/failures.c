// SPDX-License-Identifier: GPL-2.0
/* Allocations that fail, by the kernel's fault injection. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sysinfo.h>
#include <sys/wait.h>
#include <unistd.h>

#include "trace.h"
#include "troubles.h"

#define FAILSLAB	"/sys/kernel/debug/failslab/"
#define FAIL_PAGES	"/sys/kernel/debug/fail_page_alloc/"

static void arm_injection(void)
{
	set(FAILSLAB "verbose", "0");
	set(FAILSLAB "ignore-gfp-wait", "N");
	set(FAIL_PAGES "verbose", "0");
	set(FAIL_PAGES "ignore-gfp-wait", "N");
	set(FAIL_PAGES "min-order", "0");
}

/* Makes the thread's @nth allocation from now on fail. Returns how many the last call had left. */
static int fail_nth(int nth)
{
	static int fd;
	char text[16] = "";
	int left;

	fd = fd ?: open("/proc/thread-self/fail-nth", O_RDWR);
	must(pread(fd, text, sizeof(text) - 1, 0));
	left = atoi(text);
	must(pwrite(fd, text, sprintf(text, "%d", nth), 0));
	return left;
}

static void check_samples_whole(void)
{
	struct trace *trace = profile_user(spawn(outer), 12);

	check_min(check_user(trace, "spin ...", "root: spin inner outer" SPAWNED), 5);
	set("current_tracer", "nop");
}

TEST(selecting_the_tracer_fails_cleanly_at_each_allocation)
{
	int fd = open("current_tracer", O_WRONLY), nth = 0, refused = 0, left, err;

	arm_injection();
	set("buffer_size_kb", "64");
	do {
		fail_nth(++nth);
		err = write(fd, "sysprof", 7) < 0 ? errno : 0;
		left = fail_nth(0);
		check(!err || err == ENOMEM, "allocation %d: %s", nth, strerror(err));
		check_eq(!strcmp(read_file("current_tracer", NULL), "nop\n"), !!err);
		await_timers(-1, err ? 0 : get_nprocs());
		refused += !!err;
		set("current_tracer", "nop");
	} while (!left);
	note("%d of %d attempts were refused", refused, nth);
	check_min(refused, 5);
	check_samples_whole();
}

static int first_failure;

/* Nothing here allocates but the tracer's task work, once the pages have been touched. */
static __frame void spin_with_a_failure(void)
{
	inner();
	fail_nth(0);
	fail_nth(first_failure);
	raise(SIGSTOP);
	outer();
	keep_frame();
}

TEST(a_walk_fails_cleanly_at_each_allocation)
{
	long long unfinished = 0;

	arm_injection();
	/* A walk that a worker does meets no failure, so one round may not be enough. */
	for (int i = 0; i < 16 || (i < 64 && unfinished < 5); i++) {
		struct trace *trace;
		pid_t pid;

		first_failure = i % 16 + 1;
		pid = spawn(spin_with_a_failure);
		release(pid);
		must(waitpid(pid, NULL, WUNTRACED));
		trace = profile_user(pid, 12);
		/* The sample that met the failure may be cut. Those after it are whole. */
		check_min(count_samples(trace, NULL,
					"root: spin inner outer spin_with_a_failure" SPAWNED), 5);
		check_eq(stat_now("pending"), 0);
		unfinished += stat_now("stop_unfinished");
		set("current_tracer", "nop");
	}
	note("%lld samples went out unfinished", unfinished);
	check_min(unfinished, 5);
}

TEST(the_failures_have_leaked_nothing)
{
	check(ask_kmemleak(), "the kernel has no kmemleak");
}
