// SPDX-License-Identifier: GPL-2.0
/* Takes the core's samples into a tracing instance's buffer. */
#include <linux/buildid.h>
#include <linux/sched.h>

#include <asm/sections.h>

#include "../output/metadata.h"
#include "../output/packed.h"
#include "buffer.h"
#include "classic.h"
#include "instance.h"
#include "modules.h"
#include "print.h"

/* A reader of text is slow, and takes whatever there is, so a backlog shows early. */
#define TEXT_LAG_PERCENT	12

/**
 * struct tracer_output - an instance's state on one CPU
 * @instance: the instance
 * @tr: the same
 * @data: its data for this CPU
 * @cleared: when the buffer was last cleared
 * @round: the value of metadata_round at the last preamble
 * @lag_pages: a reader lags if it has left more sub-buffers than this unread
 * @nr_pages: how many there are
 * @writer: the way into the buffer
 * @modules: those described since the last preamble
 */
struct tracer_output {
	struct sysprof_instance		*instance;
	struct trace_array		*tr;
	struct trace_array_cpu		*data;
	u64				cleared;
	int				round;
	unsigned int			lag_pages;
	unsigned int			nr_pages;
	struct sysprof_writer		writer;
	struct sysprof_seen_modules	modules;
};

static struct sysprof_trace_info trace_info __ro_after_init;
static atomic_t metadata_round __read_mostly;

/**
 * sysprof_repeat_metadata - make every CPU start its metadata over
 *
 * Context: Any.
 */
void sysprof_repeat_metadata(void)
{
	atomic_inc(&metadata_round);
}

static struct sysprof_instance *session_instance(struct sysprof_session *session)
{
	return container_of(session, struct sysprof_instance, session);
}

static bool tracer_cpu_traced(struct sysprof_session *session, int cpu)
{
	struct trace_array *tr = session_instance(session)->tr;

	return tracer_tracing_is_on(tr) && cpumask_test_cpu(cpu, tr->tracing_cpumask);
}

static void measure_buffer(struct tracer_output *out)
{
	struct trace_buffer *buffer = out->writer.buffer;
	unsigned int percent = TEXT_LAG_PERCENT;

	/* A reader of raw pages is not even woken before that. */
	if (!READ_ONCE(out->instance->nr_pipes))
		percent = max_t(unsigned int, percent, READ_ONCE(out->tr->buffer_percent));
	out->nr_pages = DIV_ROUND_UP(ring_buffer_size(buffer, smp_processor_id()),
				     ring_buffer_subbuf_size_get(buffer));
	out->lag_pages = mult_frac(out->nr_pages, percent, 100) + 2;
}

static noinline void start_over(struct sysprof_sampler *sampler, ktime_t now)
{
	struct tracer_output *out = sampler->output;
	const struct array_buffer *array = &out->tr->array_buffer;

	out->writer.buffer = array->buffer;
	out->cleared = READ_ONCE(array->time_start);
	out->round = atomic_read(&metadata_round);
	out->modules.nr = 0;
	measure_buffer(out);
	sysprof_write_preamble(&out->writer, sampler, now);
}

static void tracer_start(struct sysprof_sampler *sampler, ktime_t now)
{
	struct tracer_output *out = sampler->output;

	out->instance = session_instance(sampler->session);
	out->tr = out->instance->tr;
	out->data = this_cpu_ptr(out->tr->array_buffer.data);
	out->writer.info = &trace_info;
	start_over(sampler, now);
}

static void tracer_stop(struct sysprof_sampler *sampler)
{
	struct tracer_output *out = sampler->output;

	sysprof_write_counts(&out->writer, sampler);
}

static void tracer_prepare(struct sysprof_sampler *sampler, ktime_t now)
{
	struct tracer_output *out = sampler->output;
	const struct array_buffer *array = &out->tr->array_buffer;
	size_t unread = 0;

	if (unlikely(sysprof_preamble_due(&out->writer, now) ||
		     out->writer.buffer != array->buffer ||
		     out->cleared != READ_ONCE(array->time_start) ||
		     out->round != atomic_read(&metadata_round)))
		start_over(sampler, now);

	/* Without a reader, the buffer is meant to wrap. */
	if (READ_ONCE(out->tr->trace_ref))
		unread = ring_buffer_nr_dirty_pages(out->writer.buffer, smp_processor_id());
	sampler->reader_stride = sysprof_lag_stride(unread, out->lag_pages, out->nr_pages);
}

static bool tracer_filtered(struct sysprof_sampler *sampler, struct task_struct *task)
{
	struct tracer_output *out = sampler->output;
	struct trace_array *tr = out->tr;

	/* After a traceoff trigger, the timers take a moment to stop. */
	if (unlikely(READ_ONCE(tr->buffer_disabled)))
		return true;
	/* Softirq work is no chosen process's. */
	if (!task)
		return rcu_access_pointer(tr->filtered_pids);
	/* Kept up by set_event_pid at each switch; its lists take a lock. */
	if (likely(task == current))
		return out->data->ignore_pid;
	return trace_ignore_this_task(rcu_dereference_sched(tr->filtered_pids),
				      rcu_dereference_sched(tr->filtered_no_pids), task);
}

static u64 tracer_clock(struct sysprof_sampler *sampler)
{
	struct tracer_output *out = sampler->output;

	return ring_buffer_time_stamp(out->writer.buffer);
}

/*
 * For the prefix of the text, without a probe on every context switch. ftrace saves
 * a name only after a commit of its own, which sets this flag.
 */
static void save_task_name(struct task_struct *task)
{
	__this_cpu_write(trace_taskinfo_save, true);
	tracing_record_taskinfo(task, TRACE_RECORD_CMDLINE | TRACE_RECORD_TGID);
}

static bool tracer_write_sample(struct sysprof_sampler *sampler, struct sysprof_sample *sample)
{
	struct tracer_output *out = sampler->output;
	struct sysprof_writer *writer = &out->writer;

	if (unlikely(!sysprof_thread_seen(writer, &sample->thread)) && sample->thread.tid)
		save_task_name(sample->task);
	if (IS_ENABLED(CONFIG_MODULES) && sample->kernel.nr && !(sample->flags & SYSPROF_GUEST))
		sysprof_write_modules(writer, &out->modules, &sample->kernel);
	if (READ_ONCE(out->instance->packed))
		return sysprof_write_sample(writer, sample);
	return sysprof_write_classic(writer, sample);
}

static void tracer_write_overhead(struct sysprof_sampler *sampler, u32 weight)
{
	struct tracer_output *out = sampler->output;

	sysprof_write_overhead(&out->writer, weight);
}

const struct sysprof_ops sysprof_tracer_ops = {
	.output_size	= sizeof(struct tracer_output),
	.cpu_traced	= tracer_cpu_traced,
	.start		= tracer_start,
	.stop		= tracer_stop,
	.prepare	= tracer_prepare,
	.filtered	= tracer_filtered,
	.clock		= tracer_clock,
	.write_sample	= tracer_write_sample,
	.write_overhead	= tracer_write_overhead,
};

int __init sysprof_tracer_ops_init(void)
{
	trace_info.stext = (unsigned long)_stext;
	trace_info.etext = (unsigned long)_etext;
#ifdef CONFIG_STACKTRACE_BUILD_ID
	trace_info.build_id = vmlinux_build_id;
#endif
	return sysprof_register_entries(trace_info.types);
}
