// SPDX-License-Identifier: GPL-2.0
/* The assembly of the kernel, the C libraries and the linker, where calls and returns differ. */
#include <linux/kernel.h>

#include "idioms.h"

#define MOV_X8(nr)	(0xd2800008 | (nr) << 5)
#define SVC		0xd4000001
#define CMP_X0_0	0xf100001f
#define HINT		0xd503201f
#define MOV_X0_X19	0xaa1303e0
#define CBNZ_X0		0xb5000000

/* These are the same in every release, and a host's headers have other numbers. */
enum { NR_EXIT = 93, NR_RT_SIGRETURN = 139, NR_CLONE = 220, NR_CLONE3 = 435 };

#define IN_CONTEXT(reg)	(SYSPROF_A64_CONTEXT + SYSPROF_A64_SAVED(reg))
#define ON_STACK	(SYSPROF_LOAD | SYSPROF_BASE_SP)

static const struct sysprof_rule signal_rule = {
	.cfa		= ON_STACK,
	.cfa_off	= IN_CONTEXT(SYSPROF_A64_SP),
	.ra		= ON_STACK,
	.ra_off		= IN_CONTEXT(SYSPROF_A64_SP + 1),
	.fp		= { ON_STACK, ON_STACK },
	.fp_off		= { IN_CONTEXT(SYSPROF_A64_FP), IN_CONTEXT(SYSPROF_A64_G) },
	.flags		= SYSPROF_RULE_SIGNAL,
	.context_off	= SYSPROF_A64_CONTEXT,
};

#define LINK_RULE(size) {						\
	.cfa		= SYSPROF_BASE_SP,				\
	.cfa_off	= (size),					\
	.ra		= SYSPROF_BASE_REG + SYSPROF_A64_LR,		\
	.fp		= { SYSPROF_BASE_FP0, SYSPROF_BASE_FP1 },	\
}

static const struct sysprof_rule before_push = LINK_RULE(0), after_push = LINK_RULE(16);

/* An idiom holds from @first to @last instructions after the start of its @words. */
static const struct idiom {
	u32				words[3];
	u8				first;
	u8				last;
	u8				kind;
	const struct sysprof_rule	*rule;
} idioms[] = {
	{ { MOV_X8(NR_RT_SIGRETURN), SVC }, 0, 2, IDIOM_RULE, &signal_rule },

	/* The head of a PLT leaves stp x16, x30, [sp, #-16]! for the loader to undo. */
	{ { 0xa9bf7bf0 }, 0, 0, IDIOM_RULE, &before_push },
	{ { 0xa9bf7bf0 }, 1, 4, IDIOM_RULE, &after_push },

	/* The test of the result: glibc's, and musl's cbz x0, .+8 */
	{ { MOV_X8(NR_CLONE), SVC, CMP_X0_0 }, 2, 3, IDIOM_CLONE, NULL },
	{ { MOV_X8(NR_CLONE3), SVC, CMP_X0_0 }, 2, 3, IDIOM_CLONE, NULL },
	{ { MOV_X8(NR_CLONE), SVC, 0xb4000040 }, 2, 2, IDIOM_CLONE, NULL },

	/* musl's new thread: ldp x1, x0, [sp], #16; blr x1 */
	{ { 0xa8c103e1, 0xd63f0020, MOV_X8(NR_EXIT) }, 0, 4, IDIOM_ROOT, NULL },
};

static bool matches(struct a64_text *text, const struct idiom *idiom, unsigned long addr)
{
	u32 word;

	for (unsigned int i = 1; i < ARRAY_SIZE(idiom->words) && idiom->words[i]; i++)
		if (!sysprof_a64_word(text, addr + i * A64_SIZE, &word) || word != idiom->words[i])
			return false;
	return true;
}

/* Sets @rule for %IDIOM_RULE. */
enum a64_idiom sysprof_a64_idiom(struct a64_text *text, unsigned long pc,
				 struct sysprof_rule *rule)
{
	const struct idiom *idiom;
	u32 word;

	for (unsigned int at = 0; at <= 4 && sysprof_a64_word(text, pc, &word); at++) {
		for (idiom = idioms; idiom < idioms + ARRAY_SIZE(idioms); idiom++) {
			if (word != idiom->words[0] || at < idiom->first || at > idiom->last ||
			    !matches(text, idiom, pc))
				continue;
			if (idiom->rule)
				*rule = *idiom->rule;
			return idiom->kind;
		}
		pc -= A64_SIZE;
	}
	return IDIOM_NONE;
}

/* The return address that makecontext() plants: perhaps a hint; mov x0, x19; cbnz x0 */
bool sysprof_a64_ends_context(struct a64_text *text, unsigned long pc)
{
	u32 word;

	if (sysprof_a64_word(text, pc, &word) && (word & 0xfffff01f) == HINT)
		pc += A64_SIZE;
	return sysprof_a64_word(text, pc, &word) && word == MOV_X0_X19 &&
	       sysprof_a64_word(text, pc + A64_SIZE, &word) && (word & 0xff00001f) == CBNZ_X0;
}

bool sysprof_a64_calls_clone(struct a64_text *text, const struct sysprof_span *span)
{
	u32 word;

	for (unsigned long at = span->first; at < span->last; at += A64_SIZE)
		if (sysprof_a64_word(text, at, &word) &&
		    (word == MOV_X8(NR_CLONE) || word == MOV_X8(NR_CLONE3)))
			return true;
	return false;
}
