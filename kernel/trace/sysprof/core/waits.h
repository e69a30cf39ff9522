/* SPDX-License-Identifier: GPL-2.0 */
/* Wall-clock mode: the time that threads spend off the CPU. */
#ifndef _SYSPROF_WAITS_H
#define _SYSPROF_WAITS_H

#include "sweep.h"

struct tracepoint;

/**
 * struct sysprof_waits - a session's view of the scheduler
 * @samplers: the session's
 * @table: each thread's present wait
 * @sweeper: samples those that go on
 */
struct sysprof_waits {
	struct sysprof_sampler __percpu	*samplers;
	struct sysprof_wait_table	table;
	struct sysprof_sweeper		sweeper;
};

struct sysprof_waits *sysprof_waits_create(struct sysprof_session *session);
void sysprof_waits_destroy(struct sysprof_waits *waits);
struct tracepoint *sysprof_find_tracepoint(const char *name);

#endif /* _SYSPROF_WAITS_H */
