/* SPDX-License-Identifier: GPL-2.0 */
/* A sample, as the core hands it to a front end. */
#ifndef _SYSPROF_SAMPLE_H
#define _SYSPROF_SAMPLE_H

#include <linux/sched.h>

#include "../unwind/stack.h"

#define SYSPROF_MAX_WEIGHT	(1U << 20)

/* The values appear in traces. */
#define SYSPROF_SOFTIRQ		BIT(0)
#define SYSPROF_DEFERRED	BIT(1)
#define SYSPROF_GUEST		BIT(2)
#define SYSPROF_BLOCKED		BIT(3)
#define SYSPROF_RUNNABLE	BIT(4)
#define SYSPROF_LISTED		BIT(5)

/* Only while it is deferred: its kernel frames are from sysprof_arch_copy_stack(). */
#define SYSPROF_STACK_COPIED	BIT(7)

#define SYSPROF_WAITING		(SYSPROF_BLOCKED | SYSPROF_RUNNABLE)

struct sysprof_thread {
	u64	cgroup;
	char	comm[TASK_COMM_LEN];
	pid_t	tid;
	pid_t	tgid;
	pid_t	ns_tgid;
};

/**
 * struct sysprof_guest - which guest a sample is of
 * @vm: the PID of the process that runs it
 * @vcpu: the vCPU's ID
 * @root: the guest's page-table root
 */
struct sysprof_guest {
	u32	vm;
	u32	vcpu;
	u64	root;
};

/**
 * struct sysprof_sample - what one tick found, or one stretch of a wait
 * @task: who was running or waiting
 * @thread: the same, as it was then; all zero for softirq work
 * @flags: as above; without %SYSPROF_WAITING, the task was running
 * @weight: the periods that it stands for
 * @time: when, on the trace clock, if deferred
 * @guest: which guest, if it is a guest's
 * @kernel: the kernel frames
 * @user: the user frames
 *
 * A sample is always written on the CPU that took it.
 */
struct sysprof_sample {
	struct task_struct		*task;
	struct sysprof_thread		thread;
	unsigned int			flags;
	u32				weight;
	u64				time;
	struct sysprof_guest		guest;
	struct sysprof_stack		kernel;
	struct sysprof_user_stack	user;
};

static __always_inline unsigned int sysprof_list_flag(const struct sysprof_user_stack *user)
{
	return IS_ENABLED(CONFIG_SYSPROF_LISTS) && user->list.stop ? SYSPROF_LISTED : 0;
}

#endif /* _SYSPROF_SAMPLE_H */
