/* SPDX-License-Identifier: GPL-2.0 */
/* What the programs in C and C++ share. Each takes a CPU time in milliseconds. */
#ifndef WORK_H
#define WORK_H

#include <stdlib.h>
#include <time.h>

/* The function stays as it is written: not inlined, cloned or merged. */
#define FRAME __attribute__((noipa))

/* After a function's last call, so that the call does not become a jump. */
#define keep_frame() ({ asm volatile("" ::: "memory"); })

#define repeat_for(ms) \
	for (clock_t end = clock() + (ms) * (CLOCKS_PER_SEC / 1000); clock() < end;)

#define spin(rounds) do {			\
	for (int i = 0; i < (rounds); i++)	\
		keep_frame();			\
} while (0)

#endif /* WORK_H */
