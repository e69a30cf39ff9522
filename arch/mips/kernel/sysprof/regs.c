// SPDX-License-Identifier: GPL-2.0
/* The registers of an interrupted frame, where a leaf keeps its return address. */
#include <linux/nospec.h>
#include <linux/sysprof_unwind.h>

/* What SAVE_SOME saves on every ABI; a system call saves no more. */
#define ALWAYS_SAVED	(GENMASK(GPR_A3, GPR_V0) | BIT(GPR_T9) | BIT(GPR_GP) | BIT(GPR_SP) | \
			 BIT(GPR_RA))

bool sysprof_read_reg(const struct sysprof_frame *state, unsigned int reg, unsigned long *val)
{
	const struct pt_regs *regs = state->regs;

	if (reg == SYSPROF_REG_RESULT)
		reg = GPR_V0;
	if (reg >= ARRAY_SIZE(regs->regs))
		return false;
	reg = array_index_nospec(reg, ARRAY_SIZE(regs->regs));

	/* A signal frame has 8 bytes for each, and the rule has allowed for the byte order. */
	if (state->context)
		return sysprof_load_user(state, state->context + reg * sizeof(u64), val);
	*val = regs->regs[reg];
	return !state->regs_partial || ALWAYS_SAVED & BIT(reg);
}
