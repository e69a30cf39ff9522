// SPDX-License-Identifier: GPL-2.0
/*
 * The registers of an interrupted frame, by DWARF number. Rules ask for them
 * while a function realigns its stack, and in hand-written code such as vfork.
 */
#include <linux/nospec.h>
#include <linux/stddef.h>
#include <linux/sysprof_unwind.h>

#include <uapi/asm/sigcontext.h>

/* Where a register is saved on kernel entry, and where in a signal frame. */
struct saved_reg {
	u8 entry;
	u8 signal;
};

#define SAVED(bits, name) \
	{ offsetof(struct pt_regs, name), offsetof(struct sigcontext_##bits, name) }

static const struct saved_reg regs_32[] = {
	SAVED(32, ax), SAVED(32, cx), SAVED(32, dx), SAVED(32, bx),
	SAVED(32, sp), SAVED(32, bp), SAVED(32, si), SAVED(32, di),
};

static const struct saved_reg regs_64[] = {
#ifdef CONFIG_X86_64
	SAVED(64, ax), SAVED(64, dx), SAVED(64, cx), SAVED(64, bx),
	SAVED(64, si), SAVED(64, di), SAVED(64, bp), SAVED(64, sp),
	SAVED(64, r8), SAVED(64, r9), SAVED(64, r10), SAVED(64, r11),
	SAVED(64, r12), SAVED(64, r13), SAVED(64, r14), SAVED(64, r15),
#endif
};

bool sysprof_read_reg(const struct sysprof_frame *state, unsigned int reg,
		      unsigned long *val)
{
	bool narrow = state->word == 4;
	unsigned int nr = narrow ? ARRAY_SIZE(regs_32) : ARRAY_SIZE(regs_64);
	const struct saved_reg *saved = narrow ? regs_32 : regs_64;

	if (reg >= nr)
		return false;
	saved += array_index_nospec(reg, nr);

	if (state->context)
		return sysprof_load_user(state, state->context + saved->signal, val);
	*val = *(const unsigned long *)(state->regs + saved->entry);
	if (narrow)
		*val = (u32)*val;
	return true;
}
