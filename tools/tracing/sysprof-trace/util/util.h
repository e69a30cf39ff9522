/* SPDX-License-Identifier: GPL-2.0 */
/* Types, messages, memory, files and signals, for every part of the tool. */
#ifndef SYSPROF_TRACE_UTIL_H
#define SYSPROF_TRACE_UTIL_H

#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int64_t s64;

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))
#define __printf(fmt, args)	__attribute((__format__(printf, fmt, args)))

#define NSEC_PER_USEC	UINT64_C(1000)
#define NSEC_PER_MSEC	UINT64_C(1000000)
#define NSEC_PER_SEC	UINT64_C(1000000000)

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

/* These exit when memory runs out. */
void *xmalloc(size_t size);
void *xcalloc(size_t nr, size_t size);
void *xrealloc(void *old, size_t nr, size_t size);
char *xstrdup(const char *string);
__printf(1, 2) char *xasprintf(const char *fmt, ...);
__printf(1, 0) char *xvasprintf(const char *fmt, va_list args);

/* Returns @array, of *@room elements, with room for @need. New elements are zero. */
void *xgrow(void *array, size_t *room, size_t need, size_t size);

/* Parse an option's whole argument, or fail with a message that names @option. */
int parse_number(const char *option, const char *arg, u64 min, u64 max, u64 *value);
int parse_seconds(const char *option, const char *arg, u64 *nsec);

struct option;

/* Makes one table for getopt_long() of up to three. It lasts until the next call. */
const struct option *join_options(const struct option *own, const struct option *more,
				  const struct option *yet_more);

static inline bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

/* Opens a regular file for reading, and never a device or a FIFO. Says nothing if it fails. */
int open_regular(const char *path);
/* The same for the file that an O_PATH descriptor stands for. */
int reopen_regular(int handle);

/* A file with no name, on disk where there is one. */
int open_temporary(void);

/* Lets us keep open every file of a profile. Commands that we start later inherit it. */
void raise_file_limit(void);

/* Returns 0, or -1 with errno set. */
int write_all(int fd, const void *data, size_t len);
/* Writes the file @from, from its start, to @to. */
int copy_all(int from, int to);

/* Nanoseconds on the monotonic clock. */
u64 now(void);

/* The signal that asked the program to finish, or 0. */
extern atomic_int interrupted;
/* It came from the terminal, and so went to the whole process group. */
extern atomic_int interrupted_by_kernel;
/* If set, the signal's handler calls it. */
extern void (*on_interrupt)(void);

/* From here on, SIGINT, SIGTERM, SIGHUP and SIGQUIT only set @interrupted and call that. */
void catch_interrupts(void);

#endif /* SYSPROF_TRACE_UTIL_H */
