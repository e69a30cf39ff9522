/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/unwind_user.h> as the rule finders need to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_UNWIND_USER_H
#define _SYSPROF_HOST_LINUX_UNWIND_USER_H

#include <linux/unwind_user_rule.h>

#ifdef __MIPSEL__
#include <asm/unwind_user_abi.h>
#else
#include <asm/unwind_user_tables.h>
#endif

#ifndef PAGE_SIZE
#define PAGE_SIZE	4096UL
#define PAGE_MASK	(~(PAGE_SIZE - 1))
#endif

void unwind_user_open(struct unwind_user_tables *tables, struct unwind_user_code *code);
enum unwind_stop unwind_user_frame(struct unwind_user_code *code,
				   const struct unwind_user_tables *tables,
				   unsigned long pc, bool interrupted,
				   struct unwind_user_rule *rule,
				   struct unwind_user_span *span);

#endif /* _SYSPROF_HOST_LINUX_UNWIND_USER_H */
