/* SPDX-License-Identifier: GPL-2.0 */
/* The layers of an input that undo compression and UTF-16. */
#ifndef SYSPROF_TRACE_UNPACK_H
#define SYSPROF_TRACE_UNPACK_H

#include "util/input.h"

struct archive;

/* Adds the layers that @input needs. */
void unpack(struct input *input);

/* Lets @archive read @input, never waiting for more than it needs. Returns its status. */
int archive_open_input(struct archive *archive, struct input *input);

#endif /* SYSPROF_TRACE_UNPACK_H */
