// SPDX-License-Identifier: GPL-2.0
/*
 * Stand-ins for functions that a stock kernel does not export.
 *
 * Two of them change task_struct.task_works themselves, and so depend on how the
 * kernel keeps that list: work is pushed on its head without a lock; the task takes
 * the whole list, and then waits for pi_lock before it runs any; and whoever removes
 * work holds pi_lock.
 */
#include <linux/namei.h>
#include <linux/ns_common.h>
#include <linux/nsproxy.h>
#include <linux/path.h>
#include <linux/resume_user_mode.h>
#include <linux/sched/task.h>

#include "unexported.h"

#ifndef SYSPROF_TASK_WORK_EXPORTED
/*
 * Debian exports the real one, and upstream does not. @task is current, or cannot run,
 * and @mode is TWA_RESUME.
 */
int sysprof_task_work_add(struct task_struct *task, struct callback_head *work,
			  enum task_work_notify_mode mode)
{
	/* Only such a task can have closed its list. */
	if (task->flags & PF_EXITING)
		return -ESRCH;
	work->next = READ_ONCE(task->task_works);
	while (!try_cmpxchg(&task->task_works, &work->next, work))
		cpu_relax();
	set_notify_resume(task);
	return 0;
}
#endif

/* Without this, a task that sleeps would keep its request, and the module loaded. */
bool sysprof_task_work_cancel(struct task_struct *task, struct callback_head *work)
{
	struct callback_head **link, *found;
	unsigned long flags;

	raw_spin_lock_irqsave(&task->pi_lock, flags);
	/* The head changes if work is added meanwhile, or if the task takes the list. */
	do {
		link = &task->task_works;
		while ((found = READ_ONCE(*link)) && found != work)
			link = &found->next;
	} while (found && cmpxchg(link, work, work->next) != work);
	raw_spin_unlock_irqrestore(&task->pi_lock, flags);
	return found;
}

/* Puts the part of @path that lies in its own mount before @name. Returns the new start. */
static char *prepend_mount(const struct path *path, char *buf, char *name)
{
	struct dentry *dentry = dget(path->dentry), *parent;
	struct name_snapshot part;

	while (!IS_ERR(name) && dentry != path->mnt->mnt_root) {
		take_dentry_name_snapshot(&part, dentry);
		if (IS_ROOT(dentry)) {
			name = ERR_PTR(-EINVAL);
		} else if (part.name.len >= name - buf) {
			name = ERR_PTR(-ENAMETOOLONG);
		} else {
			name -= part.name.len + 1;
			name[0] = '/';
			memcpy(name + 1, part.name.name, part.name.len);
		}
		release_dentry_name_snapshot(&part);
		parent = dget_parent(dentry);
		dput(dentry);
		dentry = parent;
	}
	dput(dentry);
	return name;
}

/* d_path() would stop at the caller's root, which in a chroot is not the namespace's. */
char *sysprof_d_absolute_path(const struct path *path, char *buf, int size)
{
	char *name = buf + size - 1;
	struct path at = *path;

	*name = '\0';
	path_get(&at);
	do {
		name = prepend_mount(&at, buf, name);
	} while (!IS_ERR(name) && follow_up(&at));
	path_put(&at);

	if (!IS_ERR(name) && !*name)
		*--name = '/';
	return name;
}

/* struct mnt_namespace is private, but begins with the part that all namespaces share. */
u32 sysprof_mount_namespace(struct task_struct *task)
{
	u32 inum = 0;

	task_lock(task);
	if (task->nsproxy && !IS_ENABLED(CONFIG_RANDSTRUCT))
		inum = ((struct ns_common *)task->nsproxy->mnt_ns)->inum;
	task_unlock(task);
	return inum;
}
