/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A capture's file. It begins under a name of its own, so that the files it
 * replaces stay as they are until there is something to replace them with.
 */
#ifndef SYSPROF_TRACE_SYSCAP_FILE_H
#define SYSPROF_TRACE_SYSCAP_FILE_H

#include "util/place.h"

/**
 * struct syscap_file - see above
 * @name: for messages
 * @fd: a regular file, open for reading and writing
 * @overwrites: the file that it replaces is not kept
 */
struct syscap_file {
	const char	*name;
	int		fd;
	bool		overwrites;

	/* private: */
	struct place	place;
	char		*draft;		/* its name until it is installed */
	int		stream;		/* where @fd is copied to in the end, or -1 */
};

/* "-" is standard output, unless that is a terminal. Close the file even if this fails. */
int syscap_file_open(struct syscap_file *file, const char *path);

/* Gives the file its name, unless it has it. One that had that name becomes NAME.old. */
int syscap_file_install(struct syscap_file *file);

/* If the path was a pipe or a device, copies the file to it. Returns -1 with errno set. */
int syscap_file_send(struct syscap_file *file);

/* Removes a file that was never installed. */
void syscap_file_close(struct syscap_file *file);

#endif /* SYSPROF_TRACE_SYSCAP_FILE_H */
