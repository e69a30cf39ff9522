// SPDX-License-Identifier: GPL-2.0
/* Under --icount, where a nanosecond is an instruction: the least that some system calls take. */
#include <limits.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static void do_getppid(void)
{
	getppid();
}

static void do_mmap(void)
{
	munmap(mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 4096);
}

static void do_vfork(void)
{
	if (!vfork())
		_exit(0);
	wait(NULL);
}

static long least(void (*call)(void))
{
	struct timespec start, end;
	long best = LONG_MAX;

	for (int i = 0; i < 2000; i++) {
		long took;

		clock_gettime(CLOCK_MONOTONIC, &start);
		call();
		clock_gettime(CLOCK_MONOTONIC, &end);
		took = (end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec;
		best = took < best ? took : best;
	}
	return best;
}

int main(void)
{
	printf("getppid %ld, mmap and munmap %ld, vfork, exit and wait %ld\n", least(do_getppid),
	       least(do_mmap), least(do_vfork));
	return 0;
}
