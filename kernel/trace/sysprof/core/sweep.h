/* SPDX-License-Identifier: GPL-2.0 */
/* Samples of waits that have not ended. */
#ifndef _SYSPROF_SWEEP_H
#define _SYSPROF_SWEEP_H

#include <linux/workqueue.h>

#include "wait_table.h"

/**
 * struct sysprof_sweeper - goes round a table of waits
 * @work: takes a few steps each time
 * @session: the session
 * @table: its waits
 * @next: the record to look at next
 * @settled: the RCU grace period after which the table's first records can be trusted
 */
struct sysprof_sweeper {
	struct delayed_work		work;
	struct sysprof_session		*session;
	struct sysprof_wait_table	*table;
	unsigned int			next;
	unsigned long			settled;
};

void sysprof_sweeper_start(struct sysprof_sweeper *sweeper, struct sysprof_session *session,
			   struct sysprof_wait_table *table);
void sysprof_sweeper_stop(struct sysprof_sweeper *sweeper);
void sysprof_sweep_cpus(struct sysprof_sweeper *sweeper, const struct cpumask *cpus, int heir);

#endif /* _SYSPROF_SWEEP_H */
