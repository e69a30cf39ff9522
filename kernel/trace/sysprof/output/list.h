/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _SYSPROF_OUTPUT_LIST_H
#define _SYSPROF_OUTPUT_LIST_H

#include "writer.h"

bool sysprof_write_list(struct sysprof_writer *writer, const struct sysprof_sample *sample);

#endif /* _SYSPROF_OUTPUT_LIST_H */
