// SPDX-License-Identifier: GPL-2.0
/* Starts and ends the processes that are sampled. */
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "selftest.h"

__frame pid_t spawn(void (*work)(void))
{
	pid_t pid = fork();

	must(pid);
	if (!pid) {
		raise(SIGSTOP);
		work();
		_exit(0);
	}
	must(waitpid(pid, NULL, WUNTRACED));
	return pid;
}

pid_t spawn_program(const char *name, const char *arg)
{
	pid_t pid = fork();
	int status;

	must(pid);
	if (!pid) {
		char *path;

		must(chdir(start_dir));
		must(asprintf(&path, "%s%s", *name == '/' ? "" : "./", name));
		must(execl(path, name, arg, NULL));
	}
	must(waitpid(pid, &status, WUNTRACED));
	check(WIFSTOPPED(status), "%s ended with status %#x", name, status);
	return pid;
}

void release(pid_t pid)
{
	must(kill(pid, SIGCONT));
}

void finish(pid_t pid)
{
	int status;

	must(kill(pid, SIGKILL));
	must(waitpid(pid, &status, 0));
	check(!status || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL),
	      "the sampled process ended with status %#x", status);
}

void await_success(pid_t pid)
{
	int status;

	must(waitpid(pid, &status, 0));
	check(!status, "a child ended with status %#x", status);
}

void sample_only(pid_t pid)
{
	set("set_event_pid", "%d", pid);
	sampling_on();
	release(pid);
}

pid_t start_sampling(void (*work)(void))
{
	pid_t pid = spawn(work);

	sample_only(pid);
	return pid;
}

void pin_to_cpu(pid_t pid, int cpu)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(cpu, &cpus);
	must(sched_setaffinity(pid, sizeof(cpus), &cpus));
}

uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

void *page_of(const void *addr)
{
	return (void *)((uintptr_t)addr & -(uintptr_t)getpagesize());
}

void defeat_rule_cache(void)
{
	char *page = page_of(descend);

	must(mprotect(page, (char *)descend + 64 - page, PROT_READ | PROT_WRITE | PROT_EXEC));
}

static unsigned long deep_rounds;
static uint64_t deep_ns;

static void timed_spin(void)
{
	uint64_t start = now_ns();

	spin(deep_rounds);
	deep_ns = now_ns() - start;
}

uint64_t time_deep_spin(unsigned long rounds)
{
	deep_rounds = rounds;
	descend(600, timed_spin);
	return deep_ns;
}

void sleep_ms(int ms)
{
	usleep(ms * 1000);
}

static int listed_timers(int cpu)
{
	char *rest = read_file("/proc/timer_list", NULL), *line;
	int count = 0, current = -1;

	while ((line = strsep(&rest, "\n"))) {
		if (!strncmp(line, "cpu: ", 5))
			current = atoi(line + 5);
		count += strstr(line, "sysprof_tick") && (cpu < 0 || cpu == current);
	}
	return count;
}

/* The list can miss a timer that fires while it is being read, so "none" takes several looks. */
int count_timers(int cpu)
{
	int count = 0;

	for (int looks = 0; looks < 5 && !count; looks++)
		count = listed_timers(cpu);
	return count;
}

void await_timers(int cpu, int wanted)
{
	for (int tries = 0, count; (count = count_timers(cpu)) != wanted; tries++) {
		check(tries < 200, "%d timers, not %d", count, wanted);
		sleep_ms(10);
	}
}
