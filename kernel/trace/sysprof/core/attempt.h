/* SPDX-License-Identifier: GPL-2.0 */
/* One try at the walk that a request needs. */
#ifndef _SYSPROF_ATTEMPT_H
#define _SYSPROF_ATTEMPT_H

#include "request.h"

/**
 * struct sysprof_attempt - a try at a request, whose slot may be reused meanwhile
 * @request: the slot
 * @serial: the use of it that is meant
 * @cpu: its owner
 * @snapshot: a copy of the request's
 * @last: the task is waiting to go on, so the samples go out whatever the result
 * @user: the result, or NULL
 * @cost: the nanoseconds that are still to be charged
 * @kernel_frame: the frame whose rule the oldest sample needs, if @needs_rule
 * @needs_rule: see @kernel_frame
 * @done: nothing more is to be delivered
 */
struct sysprof_attempt {
	struct sysprof_request		*request;
	unsigned int			serial;
	int				cpu;
	struct sysprof_snapshot		snapshot;
	bool				last;
	const struct sysprof_user_stack	*user;
	u64				cost;
	struct sysprof_frame		kernel_frame;
	bool				needs_rule;
	bool				done;
};

void sysprof_attempt_init(struct sysprof_attempt *attempt, struct sysprof_request *request,
			  bool last);
void sysprof_attempt_run(struct sysprof_attempt *attempt);
void sysprof_attempt_run_in_worker(struct sysprof_attempt *attempt);

#endif /* _SYSPROF_ATTEMPT_H */
