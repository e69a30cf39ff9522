/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where an output file goes. A profile shows the kernel's addresses, and the tool
 * often runs as root in directories that others can write to. So every output
 * is created here: private, and never through a link or into a file that
 * another user has put in its way. Root and the caller of sudo are not "another user".
 */
#ifndef SYSPROF_TRACE_PLACE_H
#define SYSPROF_TRACE_PLACE_H

#include "util/util.h"

/**
 * struct place - a path whose links have all been checked and followed
 * @path: as it was given, for messages
 * @dir: the directory that it ends in, for renameat() and unlinkat()
 * @name: the file's name in @dir
 * @exists: there was something of that name
 * @is_stream: it is a device, a pipe, or a descriptor such as /dev/stdout.
 *	Such a thing is only to be opened, never renamed or removed.
 */
struct place {
	const char	*path;
	int		dir;
	char		*name;
	bool		exists;
	bool		is_stream;
};

/* Creates nothing. @path must outlive @place. place_free() is harmless after a failure. */
int place_find(struct place *place, const char *path);
void place_free(struct place *place);

/*
 * Creates the file @name in the place's directory, where it must not exist, and
 * opens it for reading and writing. It has mode 0600, and under sudo belongs to the caller.
 */
int place_create(const struct place *place, const char *name);

/* Opens what exists for writing, without truncating it, or else creates it as above. */
int place_open(const struct place *place);

#endif /* SYSPROF_TRACE_PLACE_H */
