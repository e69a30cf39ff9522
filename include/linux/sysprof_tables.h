/* SPDX-License-Identifier: GPL-2.0 */
/* Where a file's unwind tables are. This header also builds on a host. */
#ifndef _LINUX_SYSPROF_TABLES_H
#define _LINUX_SYSPROF_TABLES_H

#include <linux/sysprof_rule.h>

/**
 * enum sysprof_code_origin - where some code comes from
 * @SYSPROF_GENERATED: no ELF file, so presumably a JIT
 * @SYSPROF_DAMAGED: an ELF file whose headers make no sense
 * @SYSPROF_ELF: an ELF file, with or without tables
 */
enum sysprof_code_origin {
	SYSPROF_GENERATED,
	SYSPROF_DAMAGED,
	SYSPROF_ELF,
};

/**
 * struct sysprof_fde_ref - an entry of a search table, as .eh_frame_hdr has them
 * @start: the address of a function, less the table's base
 * @fde: the address of its record in .eh_frame, likewise
 */
struct sysprof_fde_ref {
	s32	start;
	s32	fde;
};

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
 * @copy: the instructions, if they fit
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
	u8		copy[10];
};

/* Those of the entry point, of C, and of C++ with exceptions. */
#define SYSPROF_USUAL_CIES	3

/**
 * struct sysprof_eh_frame - a file's .eh_frame
 * @base: .eh_frame_hdr if there is a @table, or else the section; 0 if there is neither
 * @table: the address of the file's own search table, or 0
 * @index: every @stride-th entry of that, or a whole table in its place; or NULL
 * @count: the length of the whole table
 * @stride: see @index
 * @size: without a @table, the section's size
 * @cies: the first few of the section, which most entries refer to
 */
struct sysprof_eh_frame {
	unsigned long			base;
	unsigned long			table;
	const struct sysprof_fde_ref	*index;
	u32				count;
	u32				stride;
	u32				size;
#ifdef CONFIG_SYSPROF_EH_FRAME
	struct sysprof_cie		cies[SYSPROF_USUAL_CIES];
#endif
};

/**
 * struct sysprof_pclntab - a Go program's table of functions
 * @text: the address that those of the functions count from
 * @funcs: the sorted index, from which the entries count too
 * @names: the functions' names
 * @values: their frame sizes, among other things
 * @text_size: where the last function ends; 0 if there is no table
 * @nr_funcs: the length of the index
 * @quantum: the unit of code offsets in @values
 * @id_offset: where an entry has its ID, which its flags follow
 */
struct sysprof_pclntab {
	unsigned long	text;
	unsigned long	funcs;
	unsigned long	names;
	unsigned long	values;
	u32		text_size;
	u32		nr_funcs;
	u8		quantum;
	u8		id_offset;
};

/**
 * struct sysprof_tables - what a rule finder knows of a file; all zero for other code
 * @end: the end of the loaded file, past which no table is read
 * @entry: the file's entry point, or 0
 * @eh_frame: its DWARF tables
 * @go: Go's
 * @origin: an &enum sysprof_code_origin
 * @ptr_size: the size of an address in the file
 *
 * This may be copied. The caller of sysprof_open_tables() owns what @eh_frame points to.
 */
struct sysprof_tables {
	unsigned long		end;
	unsigned long		entry;
	struct sysprof_eh_frame	eh_frame;
	struct sysprof_pclntab	go;
	u8			origin;
	u8			ptr_size;
};

void sysprof_open_tables(struct sysprof_tables *tables, struct sysprof_code *code);

#endif /* _LINUX_SYSPROF_TABLES_H */
