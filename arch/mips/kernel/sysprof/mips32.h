/* SPDX-License-Identifier: GPL-2.0 */
/* The decoder for the standard encoding. */
#ifndef _MIPS_SYSPROF_MIPS32_H
#define _MIPS_SYSPROF_MIPS32_H

#include "insn.h"

bool sysprof_mips32_needs_64_bits(u32 word);
void sysprof_decode_mips32(struct insn *insn, unsigned long pc, u32 word, unsigned int abi);

#endif /* _MIPS_SYSPROF_MIPS32_H */
