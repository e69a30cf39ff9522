// SPDX-License-Identifier: GPL-2.0
/* Describes where a task lives: its cgroup, its mount namespace and its root directory. */
#include <linux/dcache.h>
#include <linux/fs_struct.h>
#include <linux/proc_ns.h>
#include <linux/slab.h>

#include "access.h"
#include "origin.h"

#ifndef sysprof_mount_namespace
static u32 sysprof_mount_namespace(struct task_struct *task)
{
	struct ns_common *ns = mntns_operations.get(task);
	u32 inum;

	if (!ns)
		return 0;
	inum = ns->inum;
	mntns_operations.put(ns);
	return inum;
}
#endif

static void task_cgroup_name(struct task_struct *task, char *buf, size_t size)
{
	buf[0] = '\0';
#ifdef CONFIG_CGROUPS
	guard(rcu)();
	if (cgroup_path(task_dfl_cgroup(task), buf, size) < 0)
		buf[0] = '\0';
#endif
}

/* Returns the task's root directory, somewhere in @buf, or "" if that is nothing special. */
static const char *task_root_name(struct task_struct *task, char *buf, size_t size)
{
	struct path path = {};
	const char *root;

	task_lock(task);
	if (task->fs)
		get_fs_root(task->fs, &path);
	task_unlock(task);
	if (!path.dentry)
		return "";
	root = d_absolute_path(&path, buf, size);
	path_put(&path);
	return IS_ERR(root) || !strcmp(root, "/") ? "" : root;
}

/**
 * sysprof_origin_create - describe where a task lives
 * @task: the task
 *
 * Context: Process. May sleep.
 * Return: The description, to kfree(), or NULL.
 */
struct sysprof_origin *sysprof_origin_create(struct task_struct *task)
{
	char *cgroup __free(kfree) = kmalloc(SYSPROF_PATH_MAX, SYSPROF_GFP);
	const size_t half = SYSPROF_PATH_MAX / 2;
	struct sysprof_origin *origin;
	size_t cgroup_size, size;
	const char *root;

	if (!cgroup)
		return NULL;
	task_cgroup_name(task, cgroup, half);
	root = task_root_name(task, cgroup + half, half);

	cgroup_size = strlen(cgroup) + 1;
	size = cgroup_size + strlen(root) + 1;
	origin = kmalloc(struct_size(origin, paths, size), SYSPROF_GFP);
	if (!origin)
		return NULL;
	origin->cgroup = sysprof_task_cgroup(task);
	origin->mnt_ns = sysprof_mount_namespace(task);
	origin->size = size;
	memcpy(origin->paths, cgroup, cgroup_size);
	memcpy(origin->paths + cgroup_size, root, size - cgroup_size);
	return origin;
}
