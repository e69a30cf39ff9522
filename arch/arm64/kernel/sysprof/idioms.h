/* SPDX-License-Identifier: GPL-2.0 */
/* Code that is known by its instructions. */
#ifndef _SYSPROF_A64_IDIOMS_H
#define _SYSPROF_A64_IDIOMS_H

#include "decode.h"

enum a64_idiom {
	IDIOM_NONE,
	IDIOM_RULE,	/* it has a rule of its own */
	IDIOM_ROOT,
	IDIOM_CLONE,	/* just after the system call */
};

enum a64_idiom sysprof_a64_idiom(struct a64_text *text, unsigned long pc,
				 struct sysprof_rule *rule);
bool sysprof_a64_ends_context(struct a64_text *text, unsigned long pc);
bool sysprof_a64_calls_clone(struct a64_text *text, const struct sysprof_span *span);

#endif /* _SYSPROF_A64_IDIOMS_H */
