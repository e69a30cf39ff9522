/* SPDX-License-Identifier: GPL-2.0 */
/* The classic stream. */
#ifndef _SYSPROF_CLASSIC_H
#define _SYSPROF_CLASSIC_H

#include "../output/writer.h"

/* arg1 of the classic stream's entries. */
enum {
	SYSPROF_OVERFLOW = -1,
	SYSPROF_BEGIN,
	SYSPROF_KERNEL_FRAME,
	SYSPROF_USER_FRAME,
	SYSPROF_END,
};

bool sysprof_write_classic(struct sysprof_writer *writer, struct sysprof_sample *sample);

#endif /* _SYSPROF_CLASSIC_H */
