/* SPDX-License-Identifier: GPL-2.0 */
/* Each CPU's requests for deferred walks. Only that CPU changes them, with interrupts off. */
#ifndef _SYSPROF_REQUEST_H
#define _SYSPROF_REQUEST_H

#include <linux/task_work.h>
#include <linux/workqueue.h>

#include "../unwind/slow_walk.h"
#include "pool.h"

#define SYSPROF_NR_REQUESTS	128

/**
 * struct sysprof_snapshot - a task's user side, as it was when a request was made
 * @task: the task; it cannot finish its exit while it has samples in the request
 * @mm: its address space, which the request keeps alive
 * @frame: its innermost frame
 * @regs: its registers
 * @options: for the walk
 * @vfork: it is a child of vfork(), whose stack is only borrowed
 */
struct sysprof_snapshot {
	struct task_struct		*task;
	struct mm_struct		*mm;
	struct sysprof_frame		frame;
	struct pt_regs			regs;
	struct sysprof_walk_options	options;
	bool				vfork;
};

/**
 * struct sysprof_request - the deferred samples of one task, and the walk that they need
 * @work: the task work
 * @sampler: who took the samples; NULL once they are gone
 * @queue: the samples
 * @since: when the request was made
 * @due: when the worker is to try it
 * @users: one while there are samples, and one while @armed
 * @serial: tells the uses of one slot apart
 * @cpu: the CPU that owns the request
 * @armed: the task has not begun @work
 * @stuck: the worker has tried it in vain
 * @snapshot: what is to be walked
 */
struct sysprof_request {
	struct callback_head		work;
	struct sysprof_sampler		*sampler;
	struct sysprof_queue		queue;
	ktime_t				since;
	ktime_t				due;
	refcount_t			users;
	unsigned int			serial;
	int				cpu;
	bool				armed;
	bool				stuck;
	struct sysprof_snapshot		snapshot;
};

/**
 * struct sysprof_requests - one CPU's requests, for all sessions
 * @worker: finishes those that their tasks leave waiting
 * @due: no later than that of any request
 * @busy: the slots in use
 * @slots: the requests
 */
struct sysprof_requests {
	struct work_struct	worker;
	ktime_t			due;
	DECLARE_BITMAP(busy, SYSPROF_NR_REQUESTS);
	struct sysprof_request	slots[SYSPROF_NR_REQUESTS];
};

/* Allocated for the first session and kept, because task work can outlive a session. */
DECLARE_PER_CPU(struct sysprof_requests *, sysprof_requests);

struct sysprof_request *sysprof_request_next(unsigned int *slot);

/* Those of this CPU that have samples. */
#define for_each_sysprof_request(request, slot) \
	for ((slot) = 0; ((request) = sysprof_request_next(&(slot))); (slot)++)

static inline unsigned int sysprof_requests_used(void)
{
	return bitmap_weight(__this_cpu_read(sysprof_requests)->busy, SYSPROF_NR_REQUESTS);
}

struct sysprof_request *sysprof_request_create(const struct sysprof_settings *settings,
					       struct task_struct *task, bool in_user_mode,
					       task_work_func_t work);
void sysprof_request_put(struct sysprof_request *request);
void sysprof_request_deliver(struct sysprof_request *request,
			     const struct sysprof_user_stack *user);

#endif /* _SYSPROF_REQUEST_H */
