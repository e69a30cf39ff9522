/* SPDX-License-Identifier: GPL-2.0 */
/* The container that an address space lives in. */
#ifndef _SYSPROF_ORIGIN_H
#define _SYSPROF_ORIGIN_H

#include <linux/cgroup.h>

/**
 * struct sysprof_origin - where a reader finds an address space's files
 * @rcu: for freeing
 * @cgroup: the ID of the cgroup
 * @mnt_ns: the inode number of the mount namespace
 * @size: the bytes in @paths
 * @paths: the cgroup's path and the root directory, each ending in a null
 */
struct sysprof_origin {
	struct rcu_head	rcu;
	u64		cgroup;
	u32		mnt_ns;
	u32		size;
	char		paths[];
};

struct sysprof_origin *sysprof_origin_create(struct task_struct *task);

/* The ID of a task's version 2 cgroup, or 0. */
static inline u64 sysprof_task_cgroup(struct task_struct *task)
{
#ifdef CONFIG_CGROUPS
	guard(rcu)();
	return cgroup_id(task_dfl_cgroup(task));
#else
	return 0;
#endif
}

#endif /* _SYSPROF_ORIGIN_H */
