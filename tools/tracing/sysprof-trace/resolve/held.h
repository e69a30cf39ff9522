/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Files that are kept open from when they are sampled until their frames are named.
 * All zero is an empty set.
 */
#ifndef SYSPROF_TRACE_HELD_H
#define SYSPROF_TRACE_HELD_H

#include "resolve/namespace.h"

struct held_files {
	struct map	files;
	struct arena	arena;
	u64		copied;		/* bytes */
};

/* Opens the file that @object's process has mapped, unless it is held. False if it is gone. */
bool hold_file(struct held_files *held, struct namespaces *namespaces, const struct object *object);

/* Holds for @object what @from holds for @old, if anything. */
void share_held_file(struct held_files *held, const struct object *object,
		     const struct held_files *from, const struct object *old);

/* A new descriptor for it; or -1 if none is held, or it is no longer as it was when sampled. */
int open_held_file(const struct held_files *held, const struct object *object);

void held_files_free(struct held_files *held);

#endif /* SYSPROF_TRACE_HELD_H */
