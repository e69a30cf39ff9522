/* SPDX-License-Identifier: GPL-2.0 */
/* Unwind rules for the kernel's own code. All of this is for use with interrupts off. */
#ifndef _MIPS_SYSPROF_TEXT_H
#define _MIPS_SYSPROF_TEXT_H

#include <linux/sysprof_cache.h>

#include <asm/sections.h>

#define SYSPROF_KERNEL_ABI \
	(sysprof_abi_of_cpu() | (IS_ENABLED(CONFIG_64BIT) ? SYSPROF_ABI_N64 : SYSPROF_ABI_O32))

/* Goes up whenever a module's code comes or goes. */
extern atomic_t sysprof_text_generation;

/* Changes with that, and when the kernel's own init code is freed. */
static inline u32 sysprof_text_version(void)
{
	return atomic_read(&sysprof_text_generation) + (system_state >= SYSTEM_FREEING_INITMEM);
}

/* The owner of the recent steps through kernel code. */
static inline u32 sysprof_text_owner(void)
{
	return sysprof_text_version() | SYSPROF_OWNER_KERNEL;
}

/* Entry code has no rules: its frame is a struct pt_regs. */
static inline bool sysprof_in_entry_text(unsigned long pc)
{
	return pc - (unsigned long)__entry_text_start <
	       (unsigned long)(__entry_text_end - __entry_text_start);
}

void sysprof_text_rule(const struct sysprof_frame *frame, int *budget,
		       struct sysprof_answer *answer);

#endif /* _MIPS_SYSPROF_TEXT_H */
