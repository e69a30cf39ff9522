/* SPDX-License-Identifier: GPL-2.0 */
/* Samples as one entry each. */
#ifndef _SYSPROF_PACKED_H
#define _SYSPROF_PACKED_H

#include "writer.h"

bool sysprof_write_sample(struct sysprof_writer *writer, struct sysprof_sample *sample);
bool sysprof_write_context(struct sysprof_writer *writer, struct sysprof_sample *sample);
void sysprof_write_overhead(struct sysprof_writer *writer, u32 weight);

#endif /* _SYSPROF_PACKED_H */
