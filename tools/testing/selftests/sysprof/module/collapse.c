// SPDX-License-Identifier: GPL-2.0
/*
 * A process's memory locks still work after the worker has sampled it. If they do not,
 * a fault gets past the making of a huge page, and the kernel stops with a BUG.
 * This needs transparent huge pages, which only Debian's kernels have here.
 */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <linux/mman.h>

#include "trace.h"

#define HUGE_SIZE	(2 << 20)
#define COLLAPSES	100

static char *memory;

static void *keep_writing(void *unused)
{
	pin_to_cpu(0, 1);
	for (unsigned int at = 0;; at += getpagesize())
		__atomic_store_n(&memory[at % HUGE_SIZE], 1, __ATOMIC_RELAXED);
	return unused;
}

static __frame void sleep_and_collapse(void)
{
	pthread_t writer;

	raise(SIGSTOP);
	pin_to_cpu(0, 0);
	memory = aligned_alloc(HUGE_SIZE, HUGE_SIZE);
	check_eq(pthread_create(&writer, NULL, keep_writing, NULL), 0);
	for (int done = 0; done < COLLAPSES;) {
		must(madvise(memory, getpagesize(), MADV_DONTNEED));
		memset(memory, 1, HUGE_SIZE);
		done += !madvise(memory, HUGE_SIZE, MADV_COLLAPSE);
	}
	_exit(0);
}

TEST(faults_wait_for_a_collapse_in_a_process_that_the_worker_has_sampled)
{
	pid_t pid = spawn(sleep_and_collapse);

	release(pid);
	must(waitpid(pid, NULL, WUNTRACED));
	set("sysprof_mode", "wall");
	set("set_event_pid", "%d", pid);
	sampling_on();
	sleep_ms(100);
	check_min(count_samples(stop_and_read(), NULL, "root: ... sleep_and_collapse" SPAWNED), 1);

	release(pid);
	await_success(pid);
}
