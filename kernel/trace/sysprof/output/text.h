/* SPDX-License-Identifier: GPL-2.0 */
/* Entries as text. */
#ifndef _SYSPROF_TEXT_H
#define _SYSPROF_TEXT_H

#include "writer.h"

enum print_line_t sysprof_print_entry(struct trace_iterator *iter, enum sysprof_entry_kind kind);

#endif /* _SYSPROF_TEXT_H */
