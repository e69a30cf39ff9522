/* SPDX-License-Identifier: GPL-2.0 */
/* The boot-time selftest. */
#ifndef _SYSPROF_SELFTEST_H
#define _SYSPROF_SELFTEST_H

struct trace_array;
struct tracer;

int sysprof_selftest(struct tracer *tracer, struct trace_array *tr);

#endif /* _SYSPROF_SELFTEST_H */
