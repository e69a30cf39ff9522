/* SPDX-License-Identifier: GPL-2.0 */
/* The table that Go's runtime keeps of its program's functions. */
#ifndef _SYSPROF_PCLNTAB_H
#define _SYSPROF_PCLNTAB_H

#include <linux/sysprof_elf.h>
#include <linux/sysprof_tables.h>

#include "cursor.h"

/* The flags of a function. */
#define GO_TOP_FRAME	BIT(0)
#define GO_WRITES_SP	BIT(1)
#define GO_ASSEMBLY	BIT(2)

/**
 * struct sysprof_go_func - an entry of the table
 * @start: the function's address
 * @end: the next one's
 * @index: its place in the table
 * @name: the offset of its name
 * @sizes: the offset of its frame sizes; 0 for a function that Go did not compile
 * @special: the runtime's own tracebacks treat it apart
 * @flags: GO_*
 */
struct sysprof_go_func {
	unsigned long	start;
	unsigned long	end;
	u32		index;
	u32		name;
	u32		sizes;
	bool		special;
	u8		flags;
};

void sysprof_pclntab_open(struct sysprof_tables *tables, struct sysprof_elf *elf,
			  unsigned long bias);

/* These leave their failures in the cursor. */
void sysprof_pclntab_func(struct sysprof_cursor *c, const struct sysprof_tables *tables, u32 index,
			  struct sysprof_go_func *func);
void sysprof_pclntab_find(struct sysprof_cursor *c, const struct sysprof_tables *tables,
			  unsigned long pc, struct sysprof_go_func *func);
void sysprof_pclntab_name(struct sysprof_cursor *c, const struct sysprof_tables *tables,
			  const struct sysprof_go_func *func, char *name, size_t size);
bool sysprof_pclntab_frame(struct sysprof_cursor *c, const struct sysprof_tables *tables,
			   const struct sysprof_go_func *func, unsigned long pc, s32 *size,
			   struct sysprof_span *span);

#endif /* _SYSPROF_PCLNTAB_H */
