/* SPDX-License-Identifier: GPL-2.0 */
/* A quick way past the instructions that have nothing to do with the frame. */
#ifndef _MIPS_SYSPROF_SKIM_H
#define _MIPS_SYSPROF_SKIM_H

#include "values.h"

unsigned int sysprof_skim(struct scan *scan, struct values *values, unsigned long pc,
			  unsigned int max);

#endif /* _MIPS_SYSPROF_SKIM_H */
