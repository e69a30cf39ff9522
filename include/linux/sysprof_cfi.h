/* SPDX-License-Identifier: GPL-2.0 */
/* Rules from a program's DWARF call frame information. This header also builds on a host. */
#ifndef _LINUX_SYSPROF_CFI_H
#define _LINUX_SYSPROF_CFI_H

#include <linux/sysprof_tables.h>

/**
 * struct sysprof_cfi_abi - what the tables of one ABI mean, in DWARF's register numbers
 * @fp: the frame registers of a walk
 * @sp: the stack pointer
 * @ip: the instruction pointer; the general registers are those below it
 * @link: the register that has the return address until a table moves it; or 0
 * @granules: the one that has the length of a vector, in 8-byte granules; or 0
 * @context_sp: the offset of the stack pointer among a signal frame's registers
 * @stale_epilogues: in the epilogue of a realigned frame, tables go on locating
 *	registers by the first frame register after that has been restored
 * @scratch: a bit for each register that a call need not preserve
 */
struct sysprof_cfi_abi {
	u8	fp[SYSPROF_NR_FP];
	u8	sp;
	u8	ip;
	u8	link;
	u8	granules;
	u16	context_sp;
	bool	stale_epilogues;
	u32	scratch;
};

/**
 * struct sysprof_cfi_row - the part of a table that a rule comes from
 * @span: the addresses that have the same result
 * @is_coarse: it begins at the only address in its function at which the table changes
 */
struct sysprof_cfi_row {
	struct sysprof_span	span;
	bool			is_coarse;
};

bool sysprof_cfi_rule(struct sysprof_code *code, const struct sysprof_tables *tables,
		      const struct sysprof_cfi_abi *abi, unsigned long addr,
		      struct sysprof_rule *rule, struct sysprof_cfi_row *row,
		      enum sysprof_stop *stop);

#endif /* _LINUX_SYSPROF_CFI_H */
