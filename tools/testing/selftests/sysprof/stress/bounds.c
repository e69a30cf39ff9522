// SPDX-License-Identifier: GPL-2.0
/* The time and memory that a user can make the tracer take. Needs a clock of instructions. */
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "troubles.h"

#define NR_COPIES	1500

TEST(the_dearest_stack_leaves_three_quarters_of_the_cpu)
{
	uint64_t alone, took;

	defeat_rule_cache();
	alone = time_deep_spin(100000000);
	set("sysprof_sample_period", "100");
	sampling_on();
	took = time_deep_spin(100000000);
	sampling_off();
	note("%lld samples took %d%%", stat_now("samples"), (int)(100 - 100 * alone / took));
	check_min(stat_now("stop_depth"), 5);
	check_min(100 * alone / took, 75);
}

/* A copy of this program, under a name that takes the tracer 1 kB to remember. */
static int open_copy(size_t *size)
{
	const char *bytes = read_file("/proc/self/exe", size);
	char path[PATH_MAX] = "/run";
	int fd;

	for (int i = 0; i < 4; i++) {
		sprintf(path + strlen(path), "/%0200d", i);
		mkdir(path, 0755);
	}
	fd = creat(strcat(path, "/copy"), 0755);
	check_eq(write(fd, bytes, *size), (ssize_t)*size);
	must(close(fd));
	return open(path, O_RDONLY);
}

static int find_offset(struct dl_phdr_info *info, size_t size, void *offset)
{
	for (int i = 0; i < info->dlpi_phnum; i++) {
		uintptr_t skip = (uintptr_t)spin - info->dlpi_addr - info->dlpi_phdr[i].p_vaddr;

		if (info->dlpi_phdr[i].p_type == PT_LOAD && skip < info->dlpi_phdr[i].p_filesz)
			*(size_t *)offset = info->dlpi_phdr[i].p_offset + skip;
	}
	return !!size;
}

static void run_in_many_mappings(void)
{
	static void (*copies[NR_COPIES])(unsigned long rounds);
	size_t size, offset = 0;
	int fd = open_copy(&size);

	become_nobody();
	dl_iterate_phdr(find_offset, &offset);
	for (int i = 0; i < NR_COPIES; i++) {
		copies[i] = mmap(NULL, size, PROT_READ | PROT_EXEC, MAP_PRIVATE, fd, 0) + offset;
		copies[i](1);
	}
	raise(SIGSTOP);
	for (int i = 0; ; i++)
		copies[i % NR_COPIES](50000);
}

TEST(any_number_of_mappings_takes_bounded_memory)
{
	pid_t pid = spawn(run_in_many_mappings);
	long long before, growth;

	set("set_event_pid", "%d", pid);
	sampling_on();
	release(pid);
	must(waitpid(pid, NULL, WUNTRACED));
	before = kernel_memory_kb();

	release(pid);
	await_stat("deferred", NR_COPIES);
	must(kill(pid, SIGSTOP));
	growth = kernel_memory_kb() - before;
	note("%lld kB for %d samples, each in a mapping that was not remembered", growth,
	     NR_COPIES);
	/* Those remembered take a quarter of this, and all of them twice as much or more. */
	check(growth < 1024, "that is too much");
	finish(pid);
}
