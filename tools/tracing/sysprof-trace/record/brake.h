/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Stops the sampling when its end comes, whatever the recorder is doing. The
 * symbols of one large file can keep it from its loop for seconds.
 */
#ifndef SYSPROF_TRACE_BRAKE_H
#define SYSPROF_TRACE_BRAKE_H

#include "record/instance.h"

#define NO_DEADLINE	UINT64_MAX

/*
 * The end is an interrupt, the exit of the child @command unless that is 0, or
 * @deadline as now() counts. There is one brake, and it takes SIGCHLD and SIGRTMIN.
 */
int brake_arm(struct instance *instance, pid_t command, u64 deadline);
void brake_disarm(void);

#endif /* SYSPROF_TRACE_BRAKE_H */
