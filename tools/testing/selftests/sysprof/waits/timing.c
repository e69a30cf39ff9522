// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "timing.h"

struct timing *timings;

static uint64_t cpu_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000000ULL + now.tv_nsec;
}

__frame void timed(int slot, void (*work)(void))
{
	uint64_t cpu = cpu_ns(), wall = now_ns();

	work();
	timings[slot].wall_ns += now_ns() - wall;
	timings[slot].cpu_ns += cpu_ns() - cpu;
}

struct trace *profile_waits(const char *mode, void (*work)(void))
{
	struct trace *trace;
	pid_t pid;

	timings = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
		       0);
	set("sysprof_mode", "%s", mode);
	set("buffer_size_kb", "4096");
	pid = spawn(work);
	sample_only(pid);
	await_success(pid);
	trace = stop_and_read();
	check_eq(stat_now("waits_lost"), 0);
	check_kernel_stacks(trace);
	return trace;
}

static enum state state_of(const struct sample *sample)
{
	return sample->blocked ? BLOCKED : sample->runnable ? RUNNABLE : RUNNING;
}

int weigh_ms(const struct trace *trace, pid_t tid, int states, const char *kernel, const char *user)
{
	int ms = 0;

	for_each_sample(s, trace)
		if ((!tid || s->pid == tid) && state_of(s) & states &&
		    (!kernel || stack_is(&s->kernel, kernel)) &&
		    (!user || stack_is(&s->user, user)))
			ms += s->weight;
	return ms;
}

void check_time(const char *what, int ms, uint64_t ns, int slack_ms)
{
	int truth = ns / 1000000, error = abs(ms - truth);

	note("%s: %d ms, of %d measured", what, ms, truth);
	check(error <= truth / 50 || error <= slack_ms, "that is too far off");
}

void check_kernel_stacks(const struct trace *trace)
{
	for_each_sample(s, trace)
		check(state_of(s) == RUNNING || stack_is(&s->kernel, "none:") ||
		      stack_is(&s->kernel, "root: ... __schedule ...") ||
		      stack_is(&s->kernel, "root: ret_from_*"),
		      "a wait with the kernel stack %s", stack_text(&s->kernel));
}

__frame void spin_ms(int ms)
{
	uint64_t end = now_ns() + ms * 1000000ULL;

	while (now_ns() < end)
		spin(2000);
}
