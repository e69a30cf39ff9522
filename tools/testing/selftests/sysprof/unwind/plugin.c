// SPDX-License-Identifier: GPL-2.0
/* A library whose builds differ in the size of a frame and in nothing else. */
void NAME(void (*work)(void))
{
	char bytes[FRAME];

	asm volatile("" : : "r" (bytes) : "memory");
	work();
	asm volatile("" : : "r" (bytes) : "memory");
}
