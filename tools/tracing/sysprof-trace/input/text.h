/* SPDX-License-Identifier: GPL-2.0 */
/* Text saved from trace or trace_pipe. */
#ifndef SYSPROF_TRACE_INPUT_TEXT_H
#define SYSPROF_TRACE_INPUT_TEXT_H

#include "model/sink.h"
#include "util/input.h"

int read_text(struct sink *sink, struct input *input);

#endif /* SYSPROF_TRACE_INPUT_TEXT_H */
