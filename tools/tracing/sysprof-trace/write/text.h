/* SPDX-License-Identifier: GPL-2.0 */
/* The text report. */
#ifndef SYSPROF_TRACE_WRITE_TEXT_H
#define SYSPROF_TRACE_WRITE_TEXT_H

#include "write/write.h"

int write_text(FILE *out, struct profile *profile, const struct write_options *options);

#endif /* SYSPROF_TRACE_WRITE_TEXT_H */
