/* SPDX-License-Identifier: GPL-2.0 */
/* What the code before an address says of its frame. */
#ifndef _X86_SYSPROF_PROLOGUE_H
#define _X86_SYSPROF_PROLOGUE_H

#include <linux/sysprof_rule.h>

bool sysprof_bp_is_scratch(struct sysprof_code *code, unsigned long pc);

#endif /* _X86_SYSPROF_PROLOGUE_H */
