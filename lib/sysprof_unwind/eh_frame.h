/* SPDX-License-Identifier: GPL-2.0 */
/* The records of .eh_frame, and how to find the one for an address. */
#ifndef _SYSPROF_EH_FRAME_H
#define _SYSPROF_EH_FRAME_H

#include <linux/sysprof_elf.h>
#include <linux/sysprof_tables.h>

#include "cursor.h"

/**
 * struct sysprof_fde - the table entry for one function
 * @cie: its common part: one that the tables have at hand, or @own
 * @start: the address of the function
 * @size: its size
 * @insns: the instructions that say how the frame changes along it
 * @end: where they end
 * @own: room for a common part
 */
struct sysprof_fde {
	const struct sysprof_cie *cie;
	unsigned long	start;
	unsigned long	size;
	unsigned long	insns;
	unsigned long	end;
	struct sysprof_cie own;
};

unsigned long sysprof_eh_address(struct sysprof_cursor *c, u8 encoding);
bool sysprof_eh_find(struct sysprof_cursor *c, const struct sysprof_tables *tables,
		     unsigned long addr, struct sysprof_fde *fde);

#ifdef CONFIG_SYSPROF_EH_FRAME
bool sysprof_eh_open(struct sysprof_tables *tables, struct sysprof_elf *elf, unsigned long bias,
		     unsigned long hdr);
#else
static inline bool sysprof_eh_open(struct sysprof_tables *tables, struct sysprof_elf *elf,
				   unsigned long bias, unsigned long hdr)
{
	return true;
}
#endif

#endif /* _SYSPROF_EH_FRAME_H */
