/* SPDX-License-Identifier: GPL-2.0 */
/* The samples of a capture that Sysprof itself recorded. */
#ifndef SYSPROF_TRACE_NATIVE_H
#define SYSPROF_TRACE_NATIVE_H

#include <sysprof-capture.h>

#include "model/sink.h"

/* @fd is the capture, and stays the caller's. */
struct native *native_new(struct sink *sink, int fd);
void native_free(struct native *native);

/* Reads or skips the next frame. Returns false if it is damaged. */
bool native_take(struct native *native, SysprofCaptureReader *reader, int type);

/* Says which names no build ID vouches for. @name is the capture's. */
void native_warn(const struct native *native, const char *name);

#endif /* SYSPROF_TRACE_NATIVE_H */
