/* SPDX-License-Identifier: GPL-2.0 */
/* Compares a wall-clock profile with the times that its subject has measured itself. */
#ifndef SYSPROF_TIMING_H
#define SYSPROF_TIMING_H

#include "trace.h"

/* In a stack pattern, the C library's way into the kernel. */
#define IN_LIBC	"root: ... "

enum state { RUNNING = 1, BLOCKED = 2, RUNNABLE = 4, ANY_STATE = 7 };

/* The time in one function, by the clock on the wall and by the scheduler's. */
struct timing {
	uint64_t	wall_ns;
	uint64_t	cpu_ns;
};

/* Shared with the processes that a test forks. */
extern struct timing *timings;

/* Calls @work, and adds its times to timings[@slot]. */
void timed(int slot, void (*work)(void));
/* Runs @work in a new process, in that mode, until it ends. */
struct trace *profile_waits(const char *mode, void (*work)(void));
/* The milliseconds of thread @tid, or all if 0, in those states with a stack like @user. */
int weigh_ms(const struct trace *trace, pid_t tid, int states, const char *kernel,
	     const char *user);
/* Fails unless @ms is within 2% of @ns, or within @slack_ms. */
void check_time(const char *what, int ms, uint64_t ns, int slack_ms);
/* Checks that every wait has a whole kernel stack through the scheduler, or none. */
void check_kernel_stacks(const struct trace *trace);
/* Spins for that long on the wall clock. */
void spin_ms(int ms);

#endif /* SYSPROF_TIMING_H */
