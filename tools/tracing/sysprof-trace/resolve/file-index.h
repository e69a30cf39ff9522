/* SPDX-License-Identifier: GPL-2.0 */
/* The files below some directories, by name. All zero is an empty index. */
#ifndef SYSPROF_TRACE_FILE_INDEX_H
#define SYSPROF_TRACE_FILE_INDEX_H

#include "util/table.h"

struct found_file {
	const char		*path;
	struct found_file	*next;
};

struct file_index {
	unsigned int	nr_roots;
	struct map	by_name;
	struct strings	strings;
};

/* Links to directories, and other file systems, are not followed. */
void file_index_add(struct file_index *index, const char *root);

/* In a module's name, - and _ are the same, and a compressor's extension is ignored. */
const struct found_file *file_index_find(struct file_index *index, const char *name);

void file_index_free(struct file_index *index);

#endif /* SYSPROF_TRACE_FILE_INDEX_H */
