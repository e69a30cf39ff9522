/* SPDX-License-Identifier: GPL-2.0 */
/* The records of .eh_frame, and how to find the one for an address. */
#ifndef _SYSPROF_EH_FRAME_H
#define _SYSPROF_EH_FRAME_H

#include <linux/sysprof_elf.h>
#include <linux/sysprof_tables.h>

#include "cursor.h"

/**
 * struct sysprof_cie - what a group of table entries has in common
 * @addr: where it is, or 0 before one is read
 * @insns: its instructions, which set up the first row
 * @end: where they end
 * @code_align: the unit of code offsets
 * @data_align: the unit of stack offsets
 * @ra_column: the number that stands for the return address
 * @encoding: how the entries give addresses
 * @augmented: the entries have extra data before their instructions
 * @signal: the entries describe signal trampolines
 */
struct sysprof_cie {
	unsigned long	addr;
	unsigned long	insns;
	unsigned long	end;
	u8		code_align;
	s8		data_align;
	u8		ra_column;
	u8		encoding;
	bool		augmented;
	bool		signal;
};

/**
 * struct sysprof_fde - the table entry for one function
 * @cie: its common part
 * @start: the address of the function
 * @size: its size
 * @insns: the instructions that say how the frame changes along it
 * @end: where they end
 */
struct sysprof_fde {
	struct sysprof_cie cie;
	unsigned long	start;
	unsigned long	size;
	unsigned long	insns;
	unsigned long	end;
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
