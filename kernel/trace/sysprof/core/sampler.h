/* SPDX-License-Identifier: GPL-2.0 */
/* The sampling core, and what it asks of the tracer around it. */
#ifndef _SYSPROF_SAMPLER_H
#define _SYSPROF_SAMPLER_H

#include <linux/hrtimer.h>
#include <linux/seqlock.h>
#include <linux/sysprof.h>

#include "../ftrace/hooks.h"
#include "sample.h"
#include "throttle.h"

struct gen_pool;
struct sysprof_emitter;

/* Every tick is one of the first seven; every sample one of the next five. */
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

/**
 * struct sysprof_settings - what the user has chosen; read with READ_ONCE()
 * @period_us: the mean time between ticks
 * @max_depth: the most frames in a sample
 * @packed: emit one entry for each sample
 * @jitter: vary the time between ticks
 * @eh_frame: use the rule finder, where frame pointers are the alternative
 * @cgroup: sample only below the cgroup of this ID, unless 0
 * @guest_depth: the most frames in a guest's sample; 0 leaves guests alone
 * @guest_vm: look only into the VM with this PID, unless 0
 */
struct sysprof_settings {
	unsigned long	period_us;
	unsigned long	max_depth;
	unsigned long	packed;
	unsigned long	jitter;
	unsigned long	eh_frame;
	unsigned long	cgroup;
	unsigned long	guest_depth;
	unsigned long	guest_vm;
};

/**
 * struct sysprof_session - one tracing instance's profiler
 * @settings: kept while the tracer is not selected
 * @samplers: NULL while the tracer is not selected
 * @list: among the sessions that have @samplers
 * @last: the counts when the tracer was last deselected
 * @scratch: room for one CPU's, while they are summed
 * @vms: the PIDs of the VMs that the counts are of
 */
struct sysprof_session {
	struct sysprof_settings		settings;
	struct sysprof_sampler __percpu	*samplers;
	struct list_head		list;
	struct sysprof_stats		last;
	struct sysprof_stats		scratch;
	u32				vms[SYSPROF_MAX_VMS];
};

#define SYSPROF_NR_SLOW		16

/* The time that a thread has spent in slow ticks, and that no weight has stood for yet. */
struct sysprof_slow_time {
	u64	ns;
	pid_t	pid;
};

/**
 * struct sysprof_sampler - a session's state on one CPU
 * @session: the session
 * @emitter: the tracer's own state for this CPU
 * @timer: the tick
 * @period: in nanoseconds; 0 while @timer is stopped
 * @weight: the periods that the next tick stands for
 * @throttle: what it has spent
 * @slow: by the low bits of the thread ID
 * @frames: room for %SYSPROF_MAX_DEPTH addresses, then as many places
 * @pool: hands out @pool_memory
 * @pool_memory: memory for parked samples
 * @seq: lets other CPUs read @stats
 * @stats: the counts
 *
 * Only that CPU changes it, with interrupts off.
 */
struct sysprof_sampler {
	struct sysprof_session	*session;
	struct sysprof_emitter	*emitter;
	struct hrtimer		timer;
	u64			period;
	u32			weight;
	struct sysprof_throttle	throttle;
	struct sysprof_slow_time slow[SYSPROF_NR_SLOW];
	unsigned long		*frames;
	struct gen_pool		*pool;
	void			*pool_memory;
	seqcount_t		seq;
	struct sysprof_stats	stats;
};

/* session.c */
int __init sysprof_sessions_init(void);
int sysprof_session_start(struct sysprof_session *session);
void sysprof_session_stop(struct sysprof_session *session);
void sysprof_session_sync(struct sysprof_session *session, const struct cpumask *allowed);
void sysprof_session_stats(struct sysprof_session *session, struct sysprof_stats *sum);

/* timer.c */
void sysprof_timer_init(struct sysprof_sampler *sampler);
void sysprof_timer_start(struct sysprof_sampler *sampler, int cpu, u64 period);
void sysprof_timer_cancel(struct sysprof_sampler *sampler, int cpu);
void sysprof_timer_close(struct sysprof_sampler *sampler, int cpu);

/* sampler.c */
void sysprof_take_sample(struct sysprof_sampler *sampler, struct pt_regs *regs, ktime_t now);
void sysprof_deliver(struct sysprof_sampler *sampler, struct sysprof_sample *sample);

/* guest.c */
bool sysprof_sample_guest(struct sysprof_sampler *sampler, struct sysprof_sample *sample,
			  unsigned int max_depth);
void sysprof_count_guest(struct sysprof_sampler *sampler, const struct sysprof_sample *sample,
			 bool lost);

/* The tracer provides the rest. These may sleep: */
struct sysprof_emitter *sysprof_emitter_create(struct sysprof_session *session, int cpu);
bool sysprof_cpu_traced(struct sysprof_session *session, int cpu);

/* These are called on the sampler's CPU, with interrupts off: */
void sysprof_emit_counts(struct sysprof_sampler *sampler);
void sysprof_emit_preamble(struct sysprof_sampler *sampler, ktime_t now);
void sysprof_renew_preamble(struct sysprof_sampler *sampler, ktime_t now);
bool sysprof_emit(struct sysprof_sampler *sampler, struct sysprof_sample *sample);
void sysprof_emit_overhead(struct sysprof_sampler *sampler, u32 weight);
u32 sysprof_reader_stride(struct sysprof_sampler *sampler);
bool sysprof_filtered(struct sysprof_sampler *sampler, bool softirq);
u64 sysprof_trace_clock(struct sysprof_sampler *sampler);

#endif /* _SYSPROF_SAMPLER_H */
