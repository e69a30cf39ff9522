/* SPDX-License-Identifier: GPL-2.0 */
/* The tar stream that sysprof-save.sh writes. */
#ifndef SYSPROF_TRACE_INPUT_TAR_H
#define SYSPROF_TRACE_INPUT_TAR_H

#include "model/sink.h"
#include "util/input.h"

int read_tar(struct sink *sink, struct input *input);

#endif /* SYSPROF_TRACE_INPUT_TAR_H */
