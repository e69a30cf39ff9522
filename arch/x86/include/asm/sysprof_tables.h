/* SPDX-License-Identifier: GPL-2.0 */
/* What the x86 rule finder knows of a mapping. This header also builds on a host. */
#ifndef _ASM_X86_SYSPROF_TABLES_H
#define _ASM_X86_SYSPROF_TABLES_H

#include <linux/types.h>

/* The frame registers of a walk. */
enum { SYSPROF_X86_BP, SYSPROF_X86_BX };

#define SYSPROF_X86_PARTS	16

/**
 * enum sysprof_x86_kind - what a mapping offers
 * @SYSPROF_X86_GENERATED: it is no ELF file, so presumably a JIT's code
 * @SYSPROF_X86_DAMAGED: an ELF file whose headers make no sense
 * @SYSPROF_X86_BARE: an ELF file with no tables
 * @SYSPROF_X86_SORTED: .eh_frame and the search table of .eh_frame_hdr
 * @SYSPROF_X86_UNSORTED: .eh_frame alone
 */
enum sysprof_x86_kind {
	SYSPROF_X86_GENERATED,
	SYSPROF_X86_DAMAGED,
	SYSPROF_X86_BARE,
	SYSPROF_X86_SORTED,
	SYSPROF_X86_UNSORTED,
};

/**
 * struct sysprof_tables - where a mapping's unwind tables are
 * @end: the end of the loaded file, past which no table is read
 * @entry: the file's entry point, or 0
 * @kind: an &enum sysprof_x86_kind
 * @ptr_size: the size of an address in the file
 * @sorted: for %SYSPROF_X86_SORTED
 * @sorted.hdr: .eh_frame_hdr, from which the search table's values count
 * @sorted.table: the search table
 * @sorted.count: its number of entries
 * @unsorted: for %SYSPROF_X86_UNSORTED. The section is cut into parts, so that
 *	a search can skip those that only describe code below its address.
 * @unsorted.start: .eh_frame
 * @unsorted.stop: where each part ends, counted from the section's start
 * @unsorted.reach: where each part's code ends, counted from the ELF header
 */
struct sysprof_tables {
	unsigned long	end;
	unsigned long	entry;
	u8		kind;
	u8		ptr_size;
	union {
		struct {
			unsigned long	hdr;
			unsigned long	table;
			u32		count;
		} sorted;
		struct {
			unsigned long	start;
			u32		stop[SYSPROF_X86_PARTS];
			u32		reach[SYSPROF_X86_PARTS];
		} unsorted;
	};
};

#endif /* _ASM_X86_SYSPROF_TABLES_H */
