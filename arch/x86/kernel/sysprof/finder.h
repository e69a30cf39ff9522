/* SPDX-License-Identifier: GPL-2.0 */
/* How the parts of the x86 rule finder call each other; frame.c has the plan. */
#ifndef _X86_SYSPROF_FINDER_H
#define _X86_SYSPROF_FINDER_H

#include <linux/sysprof_unwind.h>

#include "../../../../lib/sysprof_unwind/cursor.h"

/* Reading ahead stops at the end of a page, since the next may not be mapped. */
static inline unsigned long sysprof_page_rest(unsigned long addr)
{
	return PAGE_SIZE - (addr & (PAGE_SIZE - 1));
}

/**
 * struct eh_cie - what a group of table entries has in common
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
struct eh_cie {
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
 * struct eh_fde - the table entry for one function
 * @cie: its common part
 * @start: the address of the function
 * @size: its size
 * @insns: the instructions that say how the frame changes along it
 * @end: where they end
 */
struct eh_fde {
	struct eh_cie	cie;
	unsigned long	start;
	unsigned long	size;
	unsigned long	insns;
	unsigned long	end;
};

/* eh_frame.c: finding an entry. Failures are left in the cursor. */
void eh_open_hdr(struct eh_cursor *c, struct sysprof_tables *tables, unsigned long hdr);
void eh_open_section(struct eh_cursor *c, struct sysprof_tables *tables,
		     unsigned long start, u64 size);
bool eh_find(struct eh_cursor *c, const struct sysprof_tables *tables,
	     unsigned long addr, struct eh_fde *fde);

/* cfi.c: the rule that an entry gives for @addr, and how far that holds. */
enum sysprof_stop eh_rule(struct eh_cursor *c, const struct eh_fde *fde, unsigned long addr,
			  struct sysprof_rule *rule, struct sysprof_span *span);

/**
 * enum sysprof_scan - what following the code showed
 * @SCAN_RULE: how to leave the frame
 * @SCAN_SCRATCH: only that bp is no frame pointer here
 * @SCAN_NOTHING: nothing
 * @SCAN_UNREADABLE: nothing, as the code could not be read
 * @SCAN_BUDGET: nothing, as the budget ran out
 */
enum sysprof_scan {
	SCAN_RULE,
	SCAN_SCRATCH,
	SCAN_NOTHING,
	SCAN_UNREADABLE,
	SCAN_BUDGET,
};

/* scan.c: following the code. */
enum sysprof_scan sysprof_scan(struct sysprof_code *code, unsigned long pc, bool interrupted,
			       unsigned int steps, struct sysprof_rule *rule);
bool sysprof_scan_reaches(struct sysprof_code *code, unsigned long from, unsigned long pc);

/**
 * enum sysprof_idiom - well-known code that following does not explain
 * @IDIOM_NONE: none
 * @IDIOM_SIGRETURN: a signal trampoline
 * @IDIOM_CLONE: the part of clone() that both parent and child run
 * @IDIOM_ROOT: the start of a thread or a coroutine
 */
enum sysprof_idiom {
	IDIOM_NONE,
	IDIOM_SIGRETURN,
	IDIOM_CLONE,
	IDIOM_ROOT,
};

/* idioms.c: recognising code by its bytes. */
enum sysprof_idiom sysprof_idiom(struct sysprof_code *code, unsigned long pc,
				 struct sysprof_rule *rule);
bool sysprof_bp_is_scratch(struct sysprof_code *code, unsigned long pc);

#endif /* _X86_SYSPROF_FINDER_H */
