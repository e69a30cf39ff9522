// SPDX-License-Identifier: GPL-2.0
/* A guest with no operating system, whose vCPUs each spin in a known chain. */
#include "layout.h"
#include "selftest.h"

/* A leaf, which the compiler gives no frame. */
static __frame void leaf(void)
{
	for (int i = 0; i < 100000; i++)
		keep_frame();
}

#define CHAIN(name)					\
	static __frame void inner_##name(void)		\
	{						\
		leaf();					\
		keep_frame();				\
	}						\
	static __frame void outer_##name(void)		\
	{						\
		for (;;)				\
			inner_##name();			\
	}
CHAIN(a)
CHAIN(b)
CHAIN(c)
CHAIN(d)

static __frame void recurse(int levels)
{
	if (levels)
		recurse(levels - 1);
	else
		outer_a();
	keep_frame();
}

static __frame void tamper(enum job job)
{
	unsigned long *frame = __builtin_frame_address(0);

	if (job == FORGED)
		frame[1] = -128;
	else
		frame[0] = job == LOOPING ? (unsigned long)frame :
			   job == UNMAPPED ? MEMORY_SIZE + 64 : UNTOUCHED;
	outer_a();
	keep_frame();
}

/* It leaves the frame pointer of its caller's caller in place. */
static __frame __attribute__((__optimize__("omit-frame-pointer"))) void frameless(void)
{
	for (int i = 0; i < 1000; i++)
		leaf();
}

#ifdef __x86_64__
/*
 * A system call of Linux with page-table isolation: it saves the user's registers,
 * and runs on under tables whose top level forbids executing the user's code.
 */
void system_call(uint64_t kernel_offset);
asm(".text; .type system_call, @function\n"
	"system_call:\n"
	"	mov %rsp, %rax\n"
	"	push $0x2b; push %rax; pushf; push $0x33; push $2f\n"	/* ss to ip */
	"	sub $11 * 8, %rsp; push %rbp; sub $4 * 8, %rsp\n"	/* orig_ax to r15 */
	"	add %rdi, %rsp; lea 1f(%rdi), %rax; jmp *%rax\n"
	"1:	mov %cr3, %rax; btsq $63, (%rax, %rdi); mov %rax, %cr3\n"
	"	xor %ebp, %ebp; call outer_a; hlt\n"
	"2:	ret; .size system_call, . - system_call");

static __frame void isolated(void)
{
	system_call(SECOND_MAPPING);
	keep_frame();
}
#else
static void isolated(void)
{
}
#endif

#ifdef __i386__
__attribute__((__regparm__(1)))
#endif
__frame void run(enum job job)
{
	if (job == CHAIN_A)
		outer_a();
	if (job == CHAIN_B)
		outer_b();
	if (job == CHAIN_C)
		outer_c();
	if (job == CHAIN_D)
		outer_d();
	if (job == ISOLATED)
		isolated();
	if (job == FRAMELESS_THEN_DEEP)
		frameless();
	if (job == DEEP || job == FRAMELESS_THEN_DEEP)
		recurse(600);
	while (job == NO_FRAME_POINTER)
		frameless();
	tamper(job);
	keep_frame();
}

asm(".text; .globl _start; .type _start, @function\n"
	"_start: mov %eax, %edi; call run; hlt; .size _start, . - _start");
