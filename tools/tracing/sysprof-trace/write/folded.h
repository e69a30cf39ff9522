/* SPDX-License-Identifier: GPL-2.0 */
/* Folded stacks, as flamegraph.pl reads them. */
#ifndef SYSPROF_TRACE_WRITE_FOLDED_H
#define SYSPROF_TRACE_WRITE_FOLDED_H

#include "write/write.h"

/* With @shares, a diff's first counts are scaled to the same sum as its second. */
void write_folded(FILE *out, struct profile *profile, bool shares);

#endif /* SYSPROF_TRACE_WRITE_FOLDED_H */
