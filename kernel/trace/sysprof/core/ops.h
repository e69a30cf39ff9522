/* SPDX-License-Identifier: GPL-2.0 */
/* All that the core asks of a front end. */
#ifndef _SYSPROF_OPS_H
#define _SYSPROF_OPS_H

#include <linux/ktime.h>

struct sysprof_sample;
struct sysprof_sampler;
struct sysprof_session;
struct task_struct;

/**
 * struct sysprof_ops - a front end: the tracer, or the module's trace events
 * @output_size: the bytes that it needs for each CPU, zeroed, in &sysprof_sampler.output
 * @cpu_traced: is a timer to run on this CPU? Process context.
 * @start: the CPU's timer starts
 * @stop: it has stopped, and all of its samples have been written
 * @prepare: entries may follow. Sets &sysprof_sampler.reader_stride.
 * @filtered: is this task to be left out? NULL stands for softirq work. Any but the
 *	current task is asked about under the scheduler's locks.
 * @clock: the time on the trace's clock
 * @write_sample: returns false if the sample was lost. May cut its stacks to fit.
 * @write_overhead: ticks of this weight fell in the profiler's own work
 *
 * All that take a sampler are called on its CPU, with interrupts off.
 */
struct sysprof_ops {
	size_t	output_size;
	bool	(*cpu_traced)(struct sysprof_session *session, int cpu);
	void	(*start)(struct sysprof_sampler *sampler, ktime_t now);
	void	(*stop)(struct sysprof_sampler *sampler);
	void	(*prepare)(struct sysprof_sampler *sampler, ktime_t now);
	bool	(*filtered)(struct sysprof_sampler *sampler, struct task_struct *task);
	u64	(*clock)(struct sysprof_sampler *sampler);
	bool	(*write_sample)(struct sysprof_sampler *sampler, struct sysprof_sample *sample);
	void	(*write_overhead)(struct sysprof_sampler *sampler, u32 weight);
};

#endif /* _SYSPROF_OPS_H */
