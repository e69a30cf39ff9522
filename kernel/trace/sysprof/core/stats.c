// SPDX-License-Identifier: GPL-2.0
/* The counts of a session, and their text. */
#include <linux/seq_buf.h>

#include "sample.h"
#include "stats.h"

static const char * const count_names[SYSPROF_NR_COUNTS] = {
	[SYSPROF_SAMPLES]		= "samples",
	[SYSPROF_IDLE]			= "idle",
	[SYSPROF_FILTERED]		= "filtered",
	[SYSPROF_MISSED]		= "missed",
	[SYSPROF_THROTTLED]		= "throttled",
	[SYSPROF_LOST]			= "lost",
	[SYSPROF_PENDING]		= "pending",
	[SYSPROF_IN_USER]		= "user",
	[SYSPROF_IN_KERNEL]		= "kernel",
	[SYSPROF_IN_SOFTIRQ]		= "softirq",
	[SYSPROF_IN_GUEST_USER]		= "guest_user",
	[SYSPROF_IN_GUEST_KERNEL]	= "guest_kernel",
	[SYSPROF_TICKS]			= "ticks",
	[SYSPROF_LATE]			= "late",
	[SYSPROF_OVERHEAD]		= "overhead",
	[SYSPROF_WAS_DEFERRED]		= "deferred",
	[SYSPROF_USER_STACKS]		= "user_stacks",
	[SYSPROF_USER_STACKS_WHOLE]	= "user_stacks_whole",
	[SYSPROF_BLOCKED_SAMPLES]	= "blocked",
	[SYSPROF_RUNNABLE_SAMPLES]	= "runnable",
	[SYSPROF_WAITS_LOST]		= "waits_lost",
};

const char * const sysprof_stop_names[SYSPROF_NR_STOPS] = {
	[SYSPROF_OK]		= "none",
	[SYSPROF_ROOT]		= "root",
	[SYSPROF_DEPTH]		= "depth",
	[SYSPROF_UNREADABLE]	= "unreadable",
	[SYSPROF_NO_RULE]	= "no_rule",
	[SYSPROF_NO_PROGRESS]	= "no_progress",
	[SYSPROF_BUDGET]		= "budget",
	[SYSPROF_BAD_ADDRESS]	= "bad_address",
	[SYSPROF_UNFINISHED]	= "unfinished",
	[SYSPROF_PROTECTED]	= "protected",
};

/**
 * sysprof_stats_add - add one CPU's counts to a sum
 * @sum: the sum
 * @stats: the counts
 */
void sysprof_stats_add(struct sysprof_stats *sum, const struct sysprof_stats *stats)
{
	for (unsigned int i = 0; i < sizeof(*sum) / sizeof(u64); i++)
		((u64 *)sum)[i] += ((const u64 *)stats)[i];
}

static void print_vm(struct seq_buf *text, u32 vm, const u64 *counts)
{
	static const char * const names[SYSPROF_NR_VM_COUNTS] = {
		[SYSPROF_VM_KERNEL]	= "kernel",
		[SYSPROF_VM_USER]	= "user",
		[SYSPROF_VM_LOST]	= "lost",
		[SYSPROF_VM_UNREADABLE]	= "unreadable",
		[SYSPROF_VM_PROTECTED]	= "protected",
	};
	unsigned int i;

	if (!memchr_inv(counts, 0, SYSPROF_NR_VM_COUNTS * sizeof(*counts)))
		return;
	for (i = 0; i < SYSPROF_NR_VM_COUNTS; i++)
		seq_buf_printf(text, "vm_%u_%s %llu\n", vm, names[i], counts[i]);
}

/**
 * sysprof_stats_print - write the text of sysprof_stats
 * @text: where
 * @stats: the counts
 * @vms: the PIDs of the VMs that they are of
 */
void sysprof_stats_print(struct seq_buf *text, const struct sysprof_stats *stats, const u32 *vms)
{
	int i;

	for (i = 0; i < SYSPROF_NR_COUNTS; i++)
		seq_buf_printf(text, "%s %llu\n", count_names[i], stats->counts[i]);
	for (i = SYSPROF_ROOT; i < SYSPROF_NR_STOPS; i++)
		seq_buf_printf(text, "stop_%s %llu\n", sysprof_stop_names[i], stats->stops[i]);
	for (i = 0; i < SYSPROF_MAX_VMS; i++)
		print_vm(text, READ_ONCE(vms[i]), stats->vms[i]);
}

#ifdef CONFIG_SYSPROF_GUEST
/* A VM keeps its slot until the session starts again. The last is for all that find none. */
static unsigned int claim_vm_slot(u32 *vms, u32 vm)
{
	unsigned int i;

	for (i = 0; i < SYSPROF_MAX_VMS - 1; i++) {
		u32 owner = READ_ONCE(vms[i]);

		if (!owner && try_cmpxchg(&vms[i], &owner, vm))
			break;
		if (owner == vm)
			break;
	}
	return i;
}

/**
 * sysprof_count_guest - count a guest's sample under its VM
 * @stats: this CPU's
 * @vms: the session's VMs, which all CPUs share
 * @sample: the sample
 * @lost: it did not get into the buffer
 *
 * Context: Interrupts off.
 */
void sysprof_count_guest(struct sysprof_stats *stats, u32 *vms,
			 const struct sysprof_sample *sample, bool lost)
{
	u64 *counts = stats->vms[claim_vm_slot(vms, sample->guest.vm)];
	enum sysprof_stop kernel = sample->kernel.stop, user = sample->user.stack.stop;

	if (lost) {
		counts[SYSPROF_VM_LOST]++;
		return;
	}
	counts[kernel ? SYSPROF_VM_KERNEL : SYSPROF_VM_USER]++;
	counts[SYSPROF_VM_UNREADABLE] += kernel == SYSPROF_UNREADABLE || user == SYSPROF_UNREADABLE;
	counts[SYSPROF_VM_PROTECTED] += kernel == SYSPROF_PROTECTED;
}
#endif
