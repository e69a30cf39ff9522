// SPDX-License-Identifier: GPL-2.0
/* A makecontext() fiber. It does little between switches, so that these are sampled too. */
#include <string.h>
#include <ucontext.h>

#include "work.h"

static ucontext_t scheduler, fiber;

static FRAME void fiber_leaf(void)
{
	spin(2000);
}

static FRAME void fiber_body(void)
{
	for (;;) {
		fiber_leaf();
		swapcontext(&fiber, &scheduler);
	}
}

static FRAME void schedule(void)
{
	for (int i = 0; i < 50; i++)
		swapcontext(&scheduler, &fiber);
}

int main(int argc, char **argv)
{
	static char stack[65536];
	int ms = atoi(argv[argc - 1]);

	/* A stack that has been used before has no zeros to end a walk. */
	memset(stack, 0xa5, sizeof(stack));
	getcontext(&fiber);
	fiber.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = sizeof(stack) };
	makecontext(&fiber, fiber_body, 0);
	repeat_for(ms)
		schedule();
	return 0;
}
