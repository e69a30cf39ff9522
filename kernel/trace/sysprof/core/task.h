/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a sample says of its task, and whether that task is wanted. The task is the
 * current one or cannot run meanwhile, and interrupts are off.
 */
#ifndef _SYSPROF_TASK_H
#define _SYSPROF_TASK_H

#include <linux/pid.h>
#include <linux/sched/signal.h>

#include "state.h"

/* Users decide how deep cgroups and processes nest, so the filters look no further. */
#define SYSPROF_MAX_CGROUP_LEVEL	32
#define SYSPROF_MAX_GENERATIONS		1024

static inline bool sysprof_in_cgroup(struct task_struct *task, unsigned long id)
{
#ifdef CONFIG_CGROUPS
	struct cgroup *cgroup;

	guard(rcu)();
	cgroup = task_dfl_cgroup(task);
	for (int level = min(cgroup->level, SYSPROF_MAX_CGROUP_LEVEL); level >= 0; level--)
		if (cgroup_ino(cgroup->ancestors[level]) == id)
			return true;
#endif
	return false;
}

static inline bool sysprof_descends_from(struct task_struct *task, pid_t ancestor)
{
	guard(rcu)();
	/* The parent of a task that has been reaped may be gone. */
	for (int i = 0; i < SYSPROF_MAX_GENERATIONS && task->pid && pid_alive(task); i++) {
		task = rcu_dereference(task->real_parent);
		if (task->tgid == ancestor)
			return true;
	}
	return false;
}

/* NULL stands for softirq work, which is no chosen task's. */
static __always_inline bool sysprof_task_wanted(struct sysprof_sampler *sampler,
						struct task_struct *task)
{
	const struct sysprof_settings *settings = &sampler->session->settings;
	unsigned long cgroup = READ_ONCE(settings->cgroup);
	pid_t ancestor = READ_ONCE(settings->ancestor);

	if (cgroup && !(task && sysprof_in_cgroup(task, cgroup)))
		return false;
	if (ancestor && !(task && sysprof_descends_from(task, ancestor)))
		return false;
	return !sampler->ops->filtered(sampler, task);
}

static __always_inline void sysprof_describe_thread(struct sysprof_thread *thread,
						    struct task_struct *task)
{
	/* A task that has been reaped runs on for a moment, without its PIDs. */
	struct pid *tgid = task_tgid(task);

	thread->cgroup = sysprof_task_cgroup(task);
	memcpy(thread->comm, task->comm, sizeof(thread->comm));
	thread->tid = task->pid;
	thread->tgid = task->tgid;
	thread->ns_tgid = tgid ? tgid->numbers[tgid->level].nr : task->tgid;
}

/* In exec the registers and the address space may be of different programs. */
static __always_inline bool sysprof_has_user_stack(struct task_struct *task)
{
	return task->mm && !task->in_execve &&
	       !(task->flags & (PF_KTHREAD | PF_USER_WORKER | PF_EXITING));
}

#endif /* _SYSPROF_TASK_H */
