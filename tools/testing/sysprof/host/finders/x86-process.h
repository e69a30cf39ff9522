/* SPDX-License-Identifier: GPL-2.0 */
/* Walks the stacks of a child process with the x86 rule finder. */
#ifndef SYSPROF_TEST_X86_PROCESS_H
#define SYSPROF_TEST_X86_PROCESS_H

#include <sys/user.h>

#include "memory.h"

#define MAX_DEPTH	512

struct stack {
	unsigned long	frames[MAX_DEPTH];
	int		nr;
	bool		whole;
};

/* How many executable mappings the walks have met. */
extern int process_nr_mappings;

/* Runs a program with its output discarded. If @traced, it stops at its first instruction. */
pid_t process_start(char **argv, bool traced);

/* @regs are those of one of its threads, which is stopped. */
void process_walk(const struct user_regs_struct *regs, struct stack *stack);

#endif /* SYSPROF_TEST_X86_PROCESS_H */
