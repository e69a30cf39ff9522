/* SPDX-License-Identifier: GPL-2.0 */
/* The tracer's text. */
#ifndef _SYSPROF_PRINT_H
#define _SYSPROF_PRINT_H

#include <linux/trace_events.h>

int __init sysprof_register_entries(u16 *types);
enum print_line_t sysprof_print_line(struct trace_iterator *iter);

#endif /* _SYSPROF_PRINT_H */
