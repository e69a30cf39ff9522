/* SPDX-License-Identifier: GPL-2.0 */
/* Sysprof captures: ours, or Sysprof's own. */
#ifndef SYSPROF_TRACE_INPUT_CAPTURE_H
#define SYSPROF_TRACE_INPUT_CAPTURE_H

#include "model/sink.h"
#include "util/input.h"

int read_capture(struct sink *sink, struct input *input);

#endif /* SYSPROF_TRACE_INPUT_CAPTURE_H */
