/* SPDX-License-Identifier: GPL-2.0 */
/* Code that is known by its bytes. */
#ifndef _X86_SYSPROF_IDIOMS_H
#define _X86_SYSPROF_IDIOMS_H

#include <linux/sysprof_rule.h>

/**
 * enum sysprof_idiom - well-known code that following does not explain
 * @IDIOM_NONE: none
 * @IDIOM_SIGRETURN: a signal trampoline
 * @IDIOM_CLONE: the part of clone() that both parent and child run
 * @IDIOM_ROOT: the start of a thread or a coroutine
 */
enum sysprof_idiom {
	IDIOM_NONE,
	IDIOM_SIGRETURN,
	IDIOM_CLONE,
	IDIOM_ROOT,
};

enum sysprof_idiom sysprof_idiom(struct sysprof_code *code, unsigned long pc,
				 struct sysprof_rule *rule);

#endif /* _X86_SYSPROF_IDIOMS_H */
