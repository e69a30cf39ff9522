/* SPDX-License-Identifier: GPL-2.0 */
/* Rules for Go's code on x86. */
#ifndef _X86_SYSPROF_GO_H
#define _X86_SYSPROF_GO_H

#include <linux/sysprof_tables.h>

/* As sysprof_go_rule(). */
bool sysprof_x86_go_rule(struct sysprof_code *code, const struct sysprof_tables *tables,
			 unsigned long pc, bool interrupted, struct sysprof_rule *rule,
			 struct sysprof_span *span, enum sysprof_stop *stop);

#endif /* _X86_SYSPROF_GO_H */
