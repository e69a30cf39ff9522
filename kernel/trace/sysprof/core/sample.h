/* SPDX-License-Identifier: GPL-2.0 */
/* A sample: all that an emitter needs. */
#ifndef _SYSPROF_SAMPLE_H
#define _SYSPROF_SAMPLE_H

#include <linux/cgroup.h>
#include <linux/sched.h>

#include "../mm/space.h"

#define SYSPROF_MAX_DEPTH	512
#define SYSPROF_MAX_WEIGHT	(1U << 20)

/* The values appear in traces. */
#define SYSPROF_SOFTIRQ		BIT(0)
#define SYSPROF_DEFERRED	BIT(1)
#define SYSPROF_GUEST		BIT(2)

struct sysprof_thread {
	u64	cgroup;
	char	comm[TASK_COMM_LEN];
	pid_t	tid;
	pid_t	tgid;
	pid_t	ns_tgid;
};

/**
 * struct sysprof_stack - the frames of one privilege level
 * @frames: the addresses, innermost first
 * @nr: how many
 * @stop: why there are no more; %SYSPROF_OK if the sample has no such stack
 */
struct sysprof_stack {
	unsigned long		*frames;
	unsigned int		nr;
	enum sysprof_stop	stop;
};

/**
 * struct sysprof_user_stack - user frames, and what explains them
 * @stack: the frames
 * @places: where each caller's frame is on the stack; NULL if not wanted
 * @limit: all frames lie below this
 * @layout: the mappings that they lie in, or NULL; valid under RCU
 * @touched: which slots of @layout they lie in; words past its slots mean nothing
 */
struct sysprof_user_stack {
	struct sysprof_stack		stack;
	unsigned long			*places;
	unsigned long			limit;
	const struct sysprof_layout	*layout;
	DECLARE_BITMAP(touched, SYSPROF_MAX_MAPPINGS);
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
 * struct sysprof_sample - what one tick found
 * @task: who was running
 * @thread: the same, as it was then; all zero for softirq work
 * @flags: SYSPROF_SOFTIRQ, SYSPROF_DEFERRED and SYSPROF_GUEST
 * @weight: the periods that it stands for
 * @time: when, on the trace clock, if deferred
 * @guest: which guest, if it is a guest's
 * @kernel: the kernel frames
 * @user: the user frames
 *
 * A sample is always emitted on the CPU that took it.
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

#endif /* _SYSPROF_SAMPLE_H */
