/* SPDX-License-Identifier: GPL-2.0 */
/* Types, messages, memory, files and signals, for every part of the tool. */
#ifndef SYSPROF_TRACE_UTIL_H
#define SYSPROF_TRACE_UTIL_H

#include "util/arguments.h"
#include "util/clock.h"
#include "util/file.h"
#include "util/interrupt.h"
#include "util/memory.h"
#include "util/message.h"

#endif /* SYSPROF_TRACE_UTIL_H */
