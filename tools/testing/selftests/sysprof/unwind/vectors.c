// SPDX-License-Identifier: GPL-2.0
/* vectors BYTES: spins under frames that hold SVE vectors of that length. */
#include <arm_sve.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include "selftest.h"

#define use(value)	({ asm volatile("" : : "r" (value) : "memory"); })

static __frame void vector_leaf(void)
{
	svint64_t local = svdup_s64(1);

	for (int i = 0; i < 10; i++)
		use(&local);
}

static __frame void with_locals(void)
{
	svint64x4_t several;
	svbool_t predicate;
	char bytes[200];

	use(&several);
	use(&predicate);
	use(bytes);
	vector_leaf();
	keep_frame();
}

/* A function that takes a vector must save its caller's. */
static __frame void with_saves(svint64_t argument)
{
	asm volatile("" : : "w" (argument));
	with_locals();
	keep_frame();
}

static __frame void vectors(void)
{
	for (;;)
		with_saves(svdup_s64(2));
}

int main(int argc, char **argv)
{
	if (prctl(PR_SVE_SET_VL, atoi(argv[argc - 1])) != atoi(argv[argc - 1]))
		return 1;
	raise(SIGSTOP);
	vectors();
}
