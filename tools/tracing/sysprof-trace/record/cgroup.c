// SPDX-License-Identifier: GPL-2.0
/* A cgroup's ID is the inode number of its directory. */
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "record/cgroup.h"
#include "resolve/namespace.h"

u64 cgroup_id(const char *path)
{
	static const char * const mounts[] = { "", "/sys/fs/cgroup/", "/sys/fs/cgroup/unified/" };
	u64 id = 0;

	for (size_t i = 0; i < ARRAY_SIZE(mounts) && !id; i++) {
		char *full = xasprintf("%s%s", mounts[i], path);
		struct statfs fs;
		struct stat st;

		if (!statfs(full, &fs) && fs.f_type == CGROUP2_SUPER_MAGIC && !stat(full, &st) &&
		    S_ISDIR(st.st_mode))
			id = st.st_ino;
		free(full);
	}
	return id;
}

const char *cgroup_path(struct strings *strings, u64 id, int tid)
{
	const char *path = cgroup_of_thread(strings, tid);

	return path && cgroup_id(path) == id ? path : NULL;
}
