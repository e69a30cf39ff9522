/* SPDX-License-Identifier: GPL-2.0 */
/* Opening and writing files. */
#ifndef SYSPROF_TRACE_UTIL_FILE_H
#define SYSPROF_TRACE_UTIL_FILE_H

#include "util/types.h"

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

#endif /* SYSPROF_TRACE_UTIL_FILE_H */
