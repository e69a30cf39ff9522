/* SPDX-License-Identifier: GPL-2.0 */
/* Rules from following the code, for where there is no table. */
#ifndef _SYSPROF_A64_SCAN_H
#define _SYSPROF_A64_SCAN_H

#include "decode.h"

enum a64_exit {
	EXIT_FOUND,
	EXIT_UNKNOWN,
	EXIT_ENDLESS,	/* every path is a loop that makes no call and leaves the stack alone */
};

enum a64_exit sysprof_a64_scan_to_exit(struct a64_text *text, unsigned long pc, bool interrupted,
				       struct sysprof_rule *rule);
bool sysprof_a64_scan_from_block(struct a64_text *text, unsigned long pc,
				 struct sysprof_rule *rule);
bool sysprof_a64_scan_from_entry(struct a64_text *text, unsigned long pc, bool interrupted,
				 struct sysprof_rule *rule);
bool sysprof_a64_runs_into(struct a64_text *text, unsigned long from, unsigned long pc);

#endif /* _SYSPROF_A64_SCAN_H */
