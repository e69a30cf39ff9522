// SPDX-License-Identifier: GPL-2.0
/* Work with known call chains. */
#include "selftest.h"

__frame void spin(unsigned long rounds)
{
	/* This gives even a leaf a frame pointer, where there are any. */
	asm volatile("" : : "r" (__builtin_frame_address(0)));
	while (rounds--)
		keep_frame();
}

__frame void inner(void)
{
	spin(SPIN_ROUNDS);
	keep_frame();
}

__frame void outer(void)
{
	for (;;)
		inner();
}

__frame void descend(int levels, void (*work)(void))
{
	if (levels > 1)
		descend(levels - 1, work);
	else
		work();
	keep_frame();
}
