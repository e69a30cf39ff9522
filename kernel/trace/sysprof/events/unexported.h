/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stand-ins for what the core uses and a stock kernel does not export. This is
 * included before every file of the module, and takes over the kernel's names.
 */
#ifndef _SYSPROF_UNEXPORTED_H
#define _SYSPROF_UNEXPORTED_H

#include <linux/dcache.h>
#include <linux/sched/cputime.h>
#include <linux/task_work.h>
#include <linux/uaccess.h>

#include <asm/tlbflush.h>

/* A copy of no bytes makes the same check. */
#undef nmi_uaccess_okay
#define nmi_uaccess_okay()		(!copy_from_user_nofault(NULL, NULL, 0))

/* As of the last context switch or scheduler tick. */
#define task_sched_runtime(task)	READ_ONCE((task)->se.sum_exec_runtime)

char *sysprof_d_absolute_path(const struct path *path, char *buf, int size);
#define d_absolute_path			sysprof_d_absolute_path

u32 sysprof_mount_namespace(struct task_struct *task);
#define sysprof_mount_namespace		sysprof_mount_namespace

bool sysprof_task_work_cancel(struct task_struct *task, struct callback_head *work);
#define task_work_cancel		sysprof_task_work_cancel

#ifndef SYSPROF_TASK_WORK_EXPORTED
int sysprof_task_work_add(struct task_struct *task, struct callback_head *work,
			  enum task_work_notify_mode mode);
#define task_work_add			sysprof_task_work_add
#endif

#endif /* _SYSPROF_UNEXPORTED_H */
