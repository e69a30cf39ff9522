/* SPDX-License-Identifier: GPL-2.0 */
/* Running processes' containers: their files and cgroups. All zero is a new one. */
#ifndef SYSPROF_TRACE_NAMESPACE_H
#define SYSPROF_TRACE_NAMESPACE_H

#include "resolve/object.h"

struct namespaces {
	struct map	roots;
};

/*
 * Looks up a path as the trace gives it for @object, with open()'s @flags. Returns an O_PATH
 * descriptor, or -1.
 */
int namespace_find(struct namespaces *namespaces, const struct object *object, const char *path,
		   int flags);

/* The same, but opens a regular file for reading. */
int namespace_open(struct namespaces *namespaces, const struct object *object, const char *path);

/* The path of a running thread's version 2 cgroup, interned; or NULL. */
const char *cgroup_of_thread(struct strings *strings, int tid);

void namespaces_free(struct namespaces *namespaces);

#endif /* SYSPROF_TRACE_NAMESPACE_H */
