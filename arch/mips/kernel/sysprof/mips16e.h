/* SPDX-License-Identifier: GPL-2.0 */
/* The decoder for MIPS16e. */
#ifndef _MIPS_SYSPROF_MIPS16E_H
#define _MIPS_SYSPROF_MIPS16E_H

#include "insn.h"

bool sysprof_mips16e_is_long(u32 first);
/* @second is the next halfword, if the instruction is a long one. */
void sysprof_decode_mips16e(struct insn *insn, unsigned long pc, u32 first, u32 second);

#endif /* _MIPS_SYSPROF_MIPS16E_H */
