/* SPDX-License-Identifier: GPL-2.0 */
/* The paths of version 2 cgroups, and their IDs. */
#ifndef SYSPROF_TRACE_CGROUP_H
#define SYSPROF_TRACE_CGROUP_H

#include "util/table.h"

/* The ID of the cgroup at @path, which may count from /sys/fs/cgroup; or 0 if there is none. */
u64 cgroup_id(const char *path);

/* The interned path of the cgroup @id, if the thread @tid is still in it; or NULL. */
const char *cgroup_path(struct strings *strings, u64 id, int tid);

#endif /* SYSPROF_TRACE_CGROUP_H */
