/* SPDX-License-Identifier: GPL-2.0 */
/* Samples in the order of time, as "perf script" prints them. */
#ifndef SYSPROF_TRACE_WRITE_PERF_SCRIPT_H
#define SYSPROF_TRACE_WRITE_PERF_SCRIPT_H

#include "write/write.h"

extern const struct sample_writer perf_script_writer;

#endif /* SYSPROF_TRACE_WRITE_PERF_SCRIPT_H */
