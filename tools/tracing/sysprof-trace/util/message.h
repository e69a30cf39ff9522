/* SPDX-License-Identifier: GPL-2.0 */
/* Messages and progress, on standard error. */
#ifndef SYSPROF_TRACE_UTIL_MESSAGE_H
#define SYSPROF_TRACE_UTIL_MESSAGE_H

#include "util/types.h"

/*
 * One line on standard error, after the tool's name. Control characters and
 * invalid UTF-8 are escaped, so users' text may be passed. fail() returns -1.
 */
__printf(1, 2) int fail(const char *fmt, ...);
__printf(1, 2) void warning(const char *fmt, ...);
__printf(1, 2) void notice(const char *fmt, ...);
/* While it is set, warning() says nothing. */
extern bool quiet_warnings;

/* The bytes in the UTF-8 character at @text, or 0 if it is invalid or a control. */
size_t printable_length(const char *text);
/* A copy of @text with \xNN for every other byte, for the caller to free. */
char *printable(const char *text);

/*
 * Shows how far long work has come, if standard error is a terminal. @total
 * is 0 if unknown, and @done then counts bytes. It reads the clock, so call
 * it once in a while and not for every sample.
 */
void progress(const char *what, u64 done, u64 total);
void progress_clear(void);

#endif /* SYSPROF_TRACE_UTIL_MESSAGE_H */
