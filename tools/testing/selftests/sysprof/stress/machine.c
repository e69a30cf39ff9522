// SPDX-License-Identifier: GPL-2.0
/* The emulated machine alone, for faults of its own that could end any other test. */
#include <stdlib.h>
#include <sys/vfs.h>

#include "selftest.h"

#define ASKERS		3
#define REQUESTS	atoi(getenv("REQUESTS") ?: "500000")

/* No cache answers this. */
static void ask_the_host(void)
{
	struct statfs answer;

	for (int i = REQUESTS; i; i--)
		must(statfs(start_dir, &answer));
}

/* If an interrupt is lost, this hangs. */
TEST(every_request_to_the_host_is_answered)
{
	for (int i = 0; i < ASKERS; i++)
		release(spawn(ask_the_host));
	for (int i = 0; i < ASKERS; i++)
		await_success(-1);
}

#ifdef __x86_64__
#include <asm/processor-flags.h>
#include <cpuid.h>

static unsigned long flags_after_cmpxchg16b(unsigned long addend)
{
	unsigned long low = 0, high = 0, flags = 0;
	static __int128_t pair;

	/* The pushes must stay clear of the red zone. */
	asm volatile("lea -128(%%rsp), %%rsp; pushf; popf\n\t"
		     "add %[addend], %[flags]; cmpxchg16b %[pair]\n\t"
		     "pushf; pop %[flags]; lea 128(%%rsp), %%rsp"
		     : [flags] "+&r" (flags), [pair] "+m" (pair), "+a" (low), "+d" (high)
		     : [addend] "r" (addend), "b" (0), "c" (0));
	return flags;
}

TEST(cmpxchg16b_is_absent_or_leaves_the_control_flags_alone)
{
	const unsigned long control = X86_EFLAGS_TF | X86_EFLAGS_DF;
	unsigned int eax, ebx, ecx, edx;

	__cpuid(1, eax, ebx, ecx, edx);
	if (ecx & bit_CMPXCHG16B)
		check_eq(flags_after_cmpxchg16b(control) & control, 0);
}
#endif
