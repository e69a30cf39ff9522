/* SPDX-License-Identifier: GPL-2.0 */
/* The decoder for microMIPS. */
#ifndef _MIPS_SYSPROF_MICROMIPS_H
#define _MIPS_SYSPROF_MICROMIPS_H

#include "insn.h"

bool sysprof_micromips_is_long(u32 first);
/* @second is the next halfword, if the instruction is a long one. */
void sysprof_decode_micromips(struct insn *insn, unsigned long pc, u32 first, u32 second);

#endif /* _MIPS_SYSPROF_MICROMIPS_H */
