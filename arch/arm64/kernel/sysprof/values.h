/* SPDX-License-Identifier: GPL-2.0 */
/* What is known of the registers along one path through a function. */
#ifndef _SYSPROF_A64_VALUES_H
#define _SYSPROF_A64_VALUES_H

#include "decode.h"

/* The registers that a rule speaks of come first, and those that it restores before sp. */
enum { VAL_G, VAL_FP, VAL_LR, NR_RESTORED, VAL_SP = NR_RESTORED, VAL_TEMP, NR_VALUES };

/* As in a rule, and counted from the registers as they were at the start of the path. */
struct a64_value {
	s32	off;
	u8	how;
};

/**
 * struct a64_values - the state of a path
 * @regs: the registers
 * @saved: where those that are restored have been stored, until they are loaded again
 * @stored: what they held then. After a tail call, that is not what they began with.
 * @temp: which register %VAL_TEMP is: the last to be given a constant or an
 *	address in the frame, as in the code of a large one
 */
struct a64_values {
	struct a64_value	regs[NR_VALUES];
	struct a64_value	saved[NR_RESTORED];
	struct a64_value	stored[NR_RESTORED];
	u8			temp;
};

void sysprof_a64_begin(struct a64_values *values, bool link_is_live);
void sysprof_a64_execute(struct a64_values *values, const struct a64_insn *insn);
bool sysprof_a64_rule_at_exit(const struct a64_values *values, unsigned int link, bool may_borrow,
			      struct sysprof_rule *rule);
bool sysprof_a64_rule_since_entry(const struct a64_values *values, bool interrupted,
				  struct sysprof_rule *rule);

#endif /* _SYSPROF_A64_VALUES_H */
