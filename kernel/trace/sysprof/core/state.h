/* SPDX-License-Identifier: GPL-2.0 */
/* The two objects that all of the core works on: a session, and its sampler on each CPU. */
#ifndef _SYSPROF_STATE_H
#define _SYSPROF_STATE_H

#include <linux/hrtimer.h>
#include <linux/seqlock.h>

#include "ops.h"
#include "sample.h"
#include "settings.h"
#include "stats.h"
#include "throttle.h"

struct gen_pool;
struct sysprof_late;
struct sysprof_waits;

/**
 * struct sysprof_session - one tracing instance's profiler
 * @ops: its front end
 * @settings: kept while it is stopped
 * @mode: the one in force; no timer runs while it differs from that of @settings
 * @waits: the threads that wait; NULL in %SYSPROF_MODE_CPU
 * @samplers: NULL while it is stopped
 * @list: among the sessions that may have timers
 * @last: the counts when it last stopped
 * @scratch: room for one CPU's, while they are summed
 * @vms: the PIDs of the VMs that the counts are of
 */
struct sysprof_session {
	const struct sysprof_ops	*ops;
	struct sysprof_settings		settings;
	enum sysprof_mode		mode;
	struct sysprof_waits		*waits;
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
 * @ops: its front end
 * @output: the front end's own state for this CPU
 * @timer: the tick
 * @period: in nanoseconds; 0 while @timer is stopped
 * @drift: how far the jitter has moved the ticks from even steps, in nanoseconds
 * @weight: the periods that the next tick stands for
 * @reader_stride: take at most one tick in this many, for a reader to keep up
 * @throttle: what it has spent
 * @slow: by the low bits of the thread ID
 * @frames: room for %SYSPROF_MAX_DEPTH addresses, then as many places
 * @listed: room for as many frames of a program's own list
 * @pool: hands out @pool_memory
 * @pool_memory: memory for deferred samples
 * @nr_queued: how many it holds
 * @late: those of them that belong to no request
 * @seq: lets other CPUs read @stats
 * @stats: the counts
 *
 * Only that CPU changes it, with interrupts off.
 */
struct sysprof_sampler {
	struct sysprof_session	*session;
	const struct sysprof_ops *ops;
	void			*output;
	struct hrtimer		timer;
	u64			period;
	s64			drift;
	u32			weight;
	u32			reader_stride;
	struct sysprof_throttle	throttle;
	struct sysprof_slow_time slow[SYSPROF_NR_SLOW];
	unsigned long		*frames;
	struct sysprof_listed	*listed;
	struct gen_pool		*pool;
	void			*pool_memory;
	unsigned int		nr_queued;
	struct sysprof_late	*late;
	seqcount_t		seq;
	struct sysprof_stats	stats;
};

#endif /* _SYSPROF_STATE_H */
