/* SPDX-License-Identifier: GPL-2.0 */
/* What became of each tick. */
#ifndef _SYSPROF_STATS_H
#define _SYSPROF_STATS_H

#include <linux/sysprof_rule.h>

struct seq_buf;
struct sysprof_sample;

/* Every tick is one of the first seven; its sample, one of the next five. */
enum sysprof_count {
	SYSPROF_SAMPLES,
	SYSPROF_IDLE,
	SYSPROF_FILTERED,
	SYSPROF_MISSED,
	SYSPROF_THROTTLED,
	SYSPROF_LOST,
	SYSPROF_PENDING,

	SYSPROF_IN_USER,
	SYSPROF_IN_KERNEL,
	SYSPROF_IN_SOFTIRQ,
	SYSPROF_IN_GUEST_USER,
	SYSPROF_IN_GUEST_KERNEL,

	SYSPROF_TICKS,
	SYSPROF_LATE,
	SYSPROF_OVERHEAD,
	SYSPROF_WAS_DEFERRED,
	SYSPROF_USER_STACKS,
	SYSPROF_USER_STACKS_WHOLE,

	SYSPROF_BLOCKED_SAMPLES,
	SYSPROF_RUNNABLE_SAMPLES,
	SYSPROF_WAITS_LOST,
	SYSPROF_NR_COUNTS
};

enum sysprof_vm_count {
	SYSPROF_VM_KERNEL,
	SYSPROF_VM_USER,
	SYSPROF_VM_LOST,
	SYSPROF_VM_UNREADABLE,
	SYSPROF_VM_PROTECTED,
	SYSPROF_NR_VM_COUNTS
};

#define SYSPROF_MAX_VMS	(IS_ENABLED(CONFIG_SYSPROF_GUEST) ? 64 : 0)

/* Nothing but counts, so that they can be summed as one array. */
struct sysprof_stats {
	u64	counts[SYSPROF_NR_COUNTS];
	u64	stops[SYSPROF_NR_STOPS];
	u64	vms[SYSPROF_MAX_VMS][SYSPROF_NR_VM_COUNTS];
};

extern const char * const sysprof_stop_names[SYSPROF_NR_STOPS];

void sysprof_stats_add(struct sysprof_stats *sum, const struct sysprof_stats *stats);
void sysprof_stats_print(struct seq_buf *text, const struct sysprof_stats *stats, const u32 *vms);
void sysprof_count_guest(struct sysprof_stats *stats, u32 *vms,
			 const struct sysprof_sample *sample, bool lost);

#endif /* _SYSPROF_STATS_H */
