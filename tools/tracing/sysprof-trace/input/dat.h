/* SPDX-License-Identifier: GPL-2.0 */
/* trace-cmd's trace.dat. */
#ifndef SYSPROF_TRACE_INPUT_DAT_H
#define SYSPROF_TRACE_INPUT_DAT_H

#include "model/sink.h"
#include "util/input.h"

int read_dat(struct sink *sink, struct input *input);

#endif /* SYSPROF_TRACE_INPUT_DAT_H */
