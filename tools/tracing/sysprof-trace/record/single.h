/* SPDX-License-Identifier: GPL-2.0 */
/* A recording into a single capture. */
#ifndef SYSPROF_TRACE_SINGLE_H
#define SYSPROF_TRACE_SINGLE_H

#include "record/recording.h"

/* "-" is standard output. Returns what the tool should exit with. */
int record_single(const char *path, bool quiet, const struct record_options *options,
		  const struct name_options *names);

#endif /* SYSPROF_TRACE_SINGLE_H */
