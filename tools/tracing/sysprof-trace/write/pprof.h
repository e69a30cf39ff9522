/* SPDX-License-Identifier: GPL-2.0 */
/* pprof's format. */
#ifndef SYSPROF_TRACE_WRITE_PPROF_H
#define SYSPROF_TRACE_WRITE_PPROF_H

#include "write/write.h"

int write_pprof(FILE *out, struct profile *profile);

#endif /* SYSPROF_TRACE_WRITE_PPROF_H */
