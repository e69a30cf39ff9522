// SPDX-License-Identifier: GPL-2.0
/*
 * Code without tables that is known by its bytes: the C libraries' assembly
 * where control does not flow by call and return.
 */
#include <linux/kernel.h>
#include <linux/string.h>

#include <uapi/asm/sigcontext.h>

#include "idioms.h"

struct pattern {
	const char	*bytes;
	u8		len;
	u8		word;
};

#define PATTERN(size, string)	{ .bytes = string, .len = sizeof(string) - 1, .word = size }

/* The ABI fixes what lies between a trampoline's stack pointer and the sigcontext. */
#define CONTEXT_64	40	/* the head of a ucontext */
#define CONTEXT_32_RT	160	/* three arguments, a siginfo, the head of a ucontext */
#define CONTEXT_32	4	/* the signal's number */

/* An idiom holds from @first to @last bytes after the start of its pattern. */
static const struct idiom {
	struct pattern	pattern;
	u8		first;
	u8		last;
	u8		kind;
	u8		context;
} idioms[] = {
	/* mov $__NR_rt_sigreturn, %rax; syscall */
	{ PATTERN(8, "\x48\xc7\xc0\x0f\0\0\0\x0f\x05"), 0, 9, IDIOM_SIGRETURN, CONTEXT_64 },
	{ PATTERN(8, "\xb8\x0f\0\0\0\x0f\x05"), 0, 7, IDIOM_SIGRETURN, CONTEXT_64 },
	{ PATTERN(4, "\xb8\xad\0\0\0\xcd\x80"), 0, 7, IDIOM_SIGRETURN, CONTEXT_32_RT },
	/* pop %eax; mov $__NR_sigreturn, %eax; int $0x80: before and after the pop */
	{ PATTERN(4, "\x58\xb8\x77\0\0\0\xcd\x80"), 0, 0, IDIOM_SIGRETURN, CONTEXT_32 },
	{ PATTERN(4, "\x58\xb8\x77\0\0\0\xcd\x80"), 1, 8, IDIOM_SIGRETURN, 0 },

	/* The system call and the test of its result in clone and clone3: glibc, musl */
	{ PATTERN(8, "\x0f\x05\x48\x85\xc0\x7c"), 2, 7, IDIOM_CLONE, 0 },
	{ PATTERN(4, "\xcd\x80\x5f\x5e\x5b\x85\xc0"), 2, 13, IDIOM_CLONE, 0 },
	{ PATTERN(4, "\xcd\x80\x85\xc0\x74\x09\x5e\x5b"), 2, 4, IDIOM_CLONE, 0 },
	{ PATTERN(8, "\x0f\x05\x85\xc0\x75\x0f\x31\xed"), 2, 4, IDIOM_CLONE, 0 },

	/* musl's new thread: xor %ebp, %ebp; pop %rdi; call *%r9 */
	{ PATTERN(8, "\x31\xed\x5f\x41\xff\xd1"), 0, 6, IDIOM_ROOT, 0 },
	/* The return address that makecontext() plants: mov %rbx, %rsp; mov (%rsp), %rdi */
	{ PATTERN(8, "\x48\x89\xdc\x48\x8b\x3c\x24"), 0, 0, IDIOM_ROOT, 0 },
	/* The same: lea (%esp,%ebx,4), %esp; cmpl $0, (%esp) */
	{ PATTERN(4, "\x8d\x24\x9c\x83\x3c\x24\0"), 0, 0, IDIOM_ROOT, 0 },
	/* A Boost fiber starts at push %rbp; jmp *%rbx, and returns to xor %rdi, %rdi; call */
	{ PATTERN(8, "\x55\xff\xe3\x48\x31\xff\xe8"), 0, 3, IDIOM_ROOT, 0 },
};

/* No pattern starts further before the address, or ends further after it. */
#define IDIOM_REACH	16

static bool matches(const struct sysprof_code *code, const struct pattern *pattern,
		    const u8 *bytes)
{
	return pattern->word == code->word && bytes[0] == (u8)pattern->bytes[0] &&
	       !memcmp(bytes, pattern->bytes, pattern->len);
}

/* Reads the code from @before bytes before @addr. What is outside the mapping is zero. */
static bool read_around(struct sysprof_code *code, unsigned long addr, size_t before,
			u8 *buf, size_t len)
{
	size_t skip = before - min_t(unsigned long, before, addr - code->start);

	memset(buf, 0, len);
	addr -= before - skip;
	len = min_t(unsigned long, len - skip, code->end - addr);
	return !code->read(code, addr, buf + skip, len);
}

static void signal_rule(struct sysprof_rule *rule, unsigned int word, unsigned int context)
{
#define SAVED(name)	(context + (word == 4 ? offsetof(struct sigcontext_32, name) : \
						offsetof(struct sigcontext_64, name)))
	const u8 how = SYSPROF_LOAD | SYSPROF_BASE_SP;

	*rule = (struct sysprof_rule) {
		.cfa		= how,
		.cfa_off	= SAVED(sp),
		.ra		= how,
		.ra_off		= SAVED(ip),
		.fp		= { how, how },
		.fp_off		= { SAVED(bp), SAVED(bx) },
		.flags		= SYSPROF_RULE_SIGNAL,
		.context_off	= context,
	};
#undef SAVED
}

/* Sets @rule for %IDIOM_SIGRETURN. */
enum sysprof_idiom sysprof_idiom(struct sysprof_code *code, unsigned long pc,
				 struct sysprof_rule *rule)
{
	const struct idiom *idiom;
	u8 buf[2 * IDIOM_REACH];
	unsigned int at;

	if (!read_around(code, pc, IDIOM_REACH, buf, sizeof(buf)))
		return IDIOM_NONE;

	for (idiom = idioms; idiom < idioms + ARRAY_SIZE(idioms); idiom++) {
		for (at = idiom->first; at <= idiom->last; at++) {
			if (!matches(code, &idiom->pattern, buf + IDIOM_REACH - at))
				continue;
			if (idiom->kind == IDIOM_SIGRETURN)
				signal_rule(rule, code->word, idiom->context);
			return idiom->kind;
		}
	}
	return IDIOM_NONE;
}
