/* SPDX-License-Identifier: GPL-2.0 */
/* What the code before an address says of its frame. */
#ifndef _X86_SYSPROF_PROLOGUE_H
#define _X86_SYSPROF_PROLOGUE_H

#include "scan.h"

enum sysprof_scan sysprof_rule_from_entry(struct sysprof_code *code, unsigned long pc,
					  struct sysprof_rule *rule);
enum sysprof_scan sysprof_last_prologue(struct sysprof_code *code, unsigned long pc,
					unsigned long *at);
bool sysprof_bp_is_scratch(struct sysprof_code *code, unsigned long pc);
bool sysprof_runs_into(struct sysprof_code *code, unsigned long from, unsigned long pc);

#endif /* _X86_SYSPROF_PROLOGUE_H */
