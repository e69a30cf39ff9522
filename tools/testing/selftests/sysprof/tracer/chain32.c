// SPDX-License-Identifier: GPL-2.0
/* A 32-bit program with frame pointers, which spins and makes system calls. */
#include <signal.h>
#include <sys/syscall.h>

#include "selftest.h"

static __frame void narrow_spin(void)
{
	static char buffer[4096];
	int result;

	asm volatile("" : : "r" (__builtin_frame_address(0)));
	for (int i = 0; i < SPIN_ROUNDS; i++)
		keep_frame();
	asm volatile("int $0x80" : "=a" (result)
		     : "a" (SYS_getrandom), "b" (buffer), "c" (sizeof(buffer)), "d" (0) : "memory");
}

static __frame void narrow_outer(void)
{
	for (;;)
		narrow_spin();
}

int main(void)
{
	raise(SIGSTOP);
	narrow_outer();
}
