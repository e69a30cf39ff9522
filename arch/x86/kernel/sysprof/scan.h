/* SPDX-License-Identifier: GPL-2.0 */
/* Finding a rule without tables, by following the code. */
#ifndef _X86_SYSPROF_SCAN_H
#define _X86_SYSPROF_SCAN_H

#include <linux/sysprof_rule.h>

/**
 * enum sysprof_scan - what following the code showed
 * @SCAN_RULE: how to leave the frame
 * @SCAN_SCRATCH: only that bp is no frame pointer here
 * @SCAN_USES_BP: only that the code has variables below bp, or takes sp from it
 * @SCAN_CALLS: only that the code calls from this frame, and so is no leaf
 * @SCAN_NOTHING: nothing
 * @SCAN_UNREADABLE: nothing, as the code could not be read
 * @SCAN_BUDGET: nothing, as the budget ran out
 */
enum sysprof_scan {
	SCAN_RULE,
	SCAN_SCRATCH,
	SCAN_USES_BP,
	SCAN_CALLS,
	SCAN_NOTHING,
	SCAN_UNREADABLE,
	SCAN_BUDGET,
};

enum sysprof_scan sysprof_scan(struct sysprof_code *code, unsigned long pc, bool interrupted,
			       unsigned int steps, struct sysprof_rule *rule);
enum sysprof_scan sysprof_scan_generated(struct sysprof_code *code, unsigned long pc,
					 bool interrupted, struct sysprof_rule *rule);
enum sysprof_scan sysprof_scan_from(struct sysprof_code *code, unsigned long entry,
				    unsigned long pc, struct sysprof_rule *rule);

#endif /* _X86_SYSPROF_SCAN_H */
