/* SPDX-License-Identifier: GPL-2.0 */
/* The operations of DWARF expressions (DWARF 5, 7.7.1) that toolchains use in unwind tables. */
#ifndef _SYSPROF_DWARF_H
#define _SYSPROF_DWARF_H

enum {
	DW_OP_deref			= 0x06,
	DW_OP_const1u			= 0x08,
	DW_OP_const1s			= 0x09,
	DW_OP_const2u			= 0x0a,
	DW_OP_const2s			= 0x0b,
	DW_OP_constu			= 0x10,
	DW_OP_consts			= 0x11,
	DW_OP_and			= 0x1a,
	DW_OP_minus			= 0x1c,
	DW_OP_mul			= 0x1e,
	DW_OP_plus			= 0x22,
	DW_OP_plus_uconst		= 0x23,
	DW_OP_shl			= 0x24,
	DW_OP_ge			= 0x2a,
	DW_OP_lit0			= 0x30,
	DW_OP_lit31			= 0x4f,
	DW_OP_breg0			= 0x70,
	DW_OP_breg31			= 0x8f,
	DW_OP_bregx			= 0x92,
};

#endif /* _SYSPROF_DWARF_H */
