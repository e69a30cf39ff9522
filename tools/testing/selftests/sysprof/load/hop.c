// SPDX-License-Identifier: GPL-2.0
/* See hop.h. */
#include "hop.h"

void hop(const struct hop *path)
{
	path->call(path + 1);
	/* Keeps the call from becoming a jump. */
	asm volatile("" : : : "memory");
}
