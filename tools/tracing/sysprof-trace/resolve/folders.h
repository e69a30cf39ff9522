/* SPDX-License-Identifier: GPL-2.0 */
/* The files below some folders, by name. All zero is an empty index. */
#ifndef SYSPROF_TRACE_FOLDERS_H
#define SYSPROF_TRACE_FOLDERS_H

#include "util/table.h"

struct found_file {
	const char		*path;
	struct found_file	*next;
};

struct folders {
	unsigned int	nr;
	struct map	by_name;
	struct strings	strings;
};

/* Links to folders, and other file systems, are not followed. */
void folders_add(struct folders *folders, const char *path);

/* In a module's name, - and _ are the same, and a compressor's extension is ignored. */
const struct found_file *folders_find(struct folders *folders, const char *name);

void folders_free(struct folders *folders);

#endif /* SYSPROF_TRACE_FOLDERS_H */
