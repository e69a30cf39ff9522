/* SPDX-License-Identifier: GPL-2.0 */
/* As much of <linux/sysprof_unwind.h> as the rule finders need to build on a host. */
#ifndef _SYSPROF_HOST_LINUX_SYSPROF_UNWIND_H
#define _SYSPROF_HOST_LINUX_SYSPROF_UNWIND_H

#include <linux/sysprof_tables.h>

#include <asm/sysprof_abi.h>

#ifndef PAGE_SIZE
#define PAGE_SIZE	4096UL
#define PAGE_MASK	(~(PAGE_SIZE - 1))
#endif

enum sysprof_stop sysprof_find_rule(struct sysprof_code *code,
				    const struct sysprof_tables *tables,
				    unsigned long pc, bool interrupted,
				    struct sysprof_rule *rule,
				    struct sysprof_span *span);

#endif /* _SYSPROF_HOST_LINUX_SYSPROF_UNWIND_H */
