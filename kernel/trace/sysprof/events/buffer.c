// SPDX-License-Identifier: GPL-2.0
/*
 * Takes the core's samples into a tracing instance's buffer, which a module can see
 * only from outside.
 *
 * ftrace does not tell a module of tracing_on and tracing_cpumask; they only shut the
 * buffer. So a CPU that cannot write stops its timer, and tries the buffer again from
 * a deferrable one, which causes no interrupt of its own.
 */
#include <linux/timer.h>
#include <linux/tracepoint.h>

#include "../core/waits.h"
#include "../output/metadata.h"
#include "../output/packed.h"
#include "batch.h"
#include "buffer.h"

/* A reader of raw pages is woken only when the buffer is half full. */
#define LAG_PERCENT	60
/* One that has read nothing for this long has gone, and the buffer is meant to wrap. */
#define READER_GONE_NS	(10 * NSEC_PER_SEC)

/**
 * struct sysprof_watch - one CPU's wait for its buffer to be opened
 * @timer: runs while it is @shut
 * @buffer: the instance
 * @cpu: the CPU
 * @shut: the sampler's timer is not to run
 */
struct sysprof_watch {
	struct timer_list	timer;
	struct sysprof_buffer	*buffer;
	int			cpu;
	bool			shut;
};

/**
 * struct events_output - an instance's state on one CPU
 * @buffer: the instance
 * @watch: this CPU's
 * @batch: likewise
 * @wrote: the last sample got in, so the buffer was open
 * @unread: the bytes in the buffer when it was last looked at
 * @normal: a reader lags if it has left more than this unread
 * @size: the bytes that fit
 * @nr_read: the entries that readers have taken
 * @nr_gone: those, and the entries that were overwritten
 * @last_read: when @nr_read was last seen to grow
 * @writer: the way into the buffer
 */
struct events_output {
	struct sysprof_buffer	*buffer;
	struct sysprof_watch	*watch;
	struct sysprof_batch	*batch;
	bool			wrote;
	unsigned long		unread;
	unsigned long		normal;
	unsigned long		size;
	unsigned long		nr_read;
	unsigned long		nr_gone;
	ktime_t			last_read;
	struct sysprof_writer	writer;
};

static struct sysprof_buffer *session_buffer(struct sysprof_session *session)
{
	return container_of(session, struct sysprof_buffer, session);
}

/* A snapshot swaps it. The only way to ask for it is to reserve more than any buffer has. */
static struct trace_buffer *current_ring(struct sysprof_buffer *buffer)
{
	struct trace_buffer *ring;

	trace_event_buffer_lock_reserve(&ring, &buffer->plain, 0, ULONG_MAX, 0);
	return ring;
}

/* A buffer that is only full counts what it drops. */
static bool ring_is_shut(struct trace_buffer *ring)
{
	unsigned long dropped = ring_buffer_dropped_events_cpu(ring, smp_processor_id());
	struct ring_buffer_event *event;

	event = ring_buffer_lock_reserve(ring, sizeof(struct trace_entry));
	if (!event)
		return dropped == ring_buffer_dropped_events_cpu(ring, smp_processor_id());
	ring_buffer_discard_commit(ring, event);
	return false;
}

static void watch_fn(struct timer_list *timer)
{
	struct sysprof_watch *watch = container_of(timer, struct sysprof_watch, timer);

	guard(irqsave)();
	/* The timer of a CPU that went offline has moved. That CPU looks again on its return. */
	if (watch->cpu == smp_processor_id() && ring_is_shut(current_ring(watch->buffer))) {
		mod_timer(timer, jiffies + 1);
		return;
	}
	WRITE_ONCE(watch->shut, false);
	sysprof_sessions_sync_soon();
}

static noinline void check_open(struct events_output *out)
{
	if (out->watch->shut || !ring_is_shut(out->writer.buffer))
		return;
	WRITE_ONCE(out->watch->shut, true);
	mod_timer(&out->watch->timer, jiffies + 1);
	sysprof_sessions_sync_soon();
}

static bool events_cpu_traced(struct sysprof_session *session, int cpu)
{
	return !READ_ONCE(per_cpu_ptr(session_buffer(session)->watches, cpu)->shut);
}

static noinline void start_over(struct sysprof_sampler *sampler, struct trace_buffer *ring,
				ktime_t now)
{
	struct events_output *out = sampler->output;

	sysprof_batch_flush(out->batch);
	out->writer.buffer = ring;
	out->size = ring_buffer_size(ring, smp_processor_id());
	out->normal = mult_frac(out->size, LAG_PERCENT, 100);
	sysprof_write_preamble(&out->writer, sampler, now);
}

/* Returns false if the buffer was cleared: it has shrunk, and nothing was read or lost. */
static noinline bool count_departures(struct events_output *out, struct trace_buffer *ring,
				      ktime_t now)
{
	unsigned long nr_read = ring_buffer_read_events_cpu(ring, smp_processor_id());
	unsigned long nr_gone = nr_read + ring_buffer_overrun_cpu(ring, smp_processor_id());
	bool grown = nr_gone > out->nr_gone;

	if (nr_read > out->nr_read)
		out->last_read = now;
	out->nr_read = nr_read;
	out->nr_gone = nr_gone;
	return grown;
}

static void events_prepare(struct sysprof_sampler *sampler, ktime_t now)
{
	struct events_output *out = sampler->output;
	struct trace_buffer *ring = current_ring(out->buffer);
	unsigned long unread = ring_buffer_bytes_cpu(ring, smp_processor_id());
	bool cleared = unread < out->unread && !count_departures(out, ring, now);

	/* The last sample has been read already. */
	if (unlikely(out->wrote && unread <= out->unread) && !out->batch->used &&
	    !ring_buffer_entries_cpu(ring, smp_processor_id()))
		out->batch->wanted = true;
	if (unlikely(cleared || sysprof_preamble_due(&out->writer, now) ||
		     out->writer.buffer != ring)) {
		start_over(sampler, ring, now);
		unread = ring_buffer_bytes_cpu(ring, smp_processor_id());
	}
	out->unread = unread;
	if (unlikely(!out->wrote))
		check_open(out);
	out->wrote = false;

	sampler->reader_stride = 1;
	if (unlikely(unread > out->normal) && now - out->last_read < READER_GONE_NS)
		sampler->reader_stride = sysprof_lag_stride(unread, out->normal, out->size);
}

static void events_start(struct sysprof_sampler *sampler, ktime_t now)
{
	struct events_output *out = sampler->output;

	out->buffer = session_buffer(sampler->session);
	out->watch = this_cpu_ptr(out->buffer->watches);
	out->batch = this_cpu_ptr(out->buffer->batches);
	out->wrote = false;
	out->last_read = now - READER_GONE_NS;
	out->writer.info = out->buffer->info;
	out->writer.due = now;
}

static void events_stop(struct sysprof_sampler *sampler)
{
	struct events_output *out = sampler->output;

	sysprof_batch_flush(out->batch);
	sysprof_write_counts(&out->writer, sampler);
}

/*
 * Only the answer for the current task is exported. set_event_pid works it out in two
 * probes on sched_switch, one before all others and one after them. So this shows the
 * second a switch to the task in question, and then one back.
 */
static noinline bool other_task_filtered(struct sysprof_buffer *buffer, struct task_struct *task)
{
	void (*choose)(void *tr, bool preempt, struct task_struct *prev, struct task_struct *next,
		       unsigned int prev_state);
	struct tracepoint_func *probe = rcu_dereference_sched(buffer->sched_switch->funcs);
	struct trace_array *tr = buffer->plain.tr;
	bool before = trace_event_ignore_this_pid(buffer->file), filtered;

	while (probe && probe->func && (probe->data != tr || probe->prio))
		probe++;
	if (!probe || !probe->func)
		return false;
	choose = probe->func;
	choose(tr, false, current, task, TASK_RUNNING);
	filtered = trace_event_ignore_this_pid(buffer->file);
	if (filtered != before)
		choose(tr, false, task, current, TASK_RUNNING);
	return filtered;
}

static bool events_filtered(struct sysprof_sampler *sampler, struct task_struct *task)
{
	struct events_output *out = sampler->output;
	struct trace_event_file *file = out->buffer->file;
	unsigned long flags = READ_ONCE(file->flags);

	if (unlikely(out->watch->shut || flags & EVENT_FILE_FL_SOFT_DISABLED))
		return true;
	if (!(flags & EVENT_FILE_FL_PID_FILTER))
		return false;
	/* Softirq work is no chosen process's. */
	if (!task)
		return true;
	if (likely(task == current))
		return trace_event_ignore_this_pid(file);
	return other_task_filtered(out->buffer, task);
}

static u64 events_clock(struct sysprof_sampler *sampler)
{
	struct events_output *out = sampler->output;

	return ring_buffer_time_stamp(out->writer.buffer);
}

static bool events_write_sample(struct sysprof_sampler *sampler, struct sysprof_sample *sample)
{
	struct events_output *out = sampler->output;

	if (unlikely(out->batch->wanted || out->batch->used)) {
		sysprof_batch_add(out->batch, &out->writer, sample);
		out->wrote = out->batch->wanted;
		return true;
	}
	out->wrote = sysprof_write_sample(&out->writer, sample);
	return out->wrote;
}

static void events_write_overhead(struct sysprof_sampler *sampler, u32 weight)
{
	struct events_output *out = sampler->output;

	sysprof_write_overhead(&out->writer, weight);
}

static const struct sysprof_ops events_ops = {
	.output_size	= sizeof(struct events_output),
	.cpu_traced	= events_cpu_traced,
	.start		= events_start,
	.stop		= events_stop,
	.prepare	= events_prepare,
	.filtered	= events_filtered,
	.clock		= events_clock,
	.write_sample	= events_write_sample,
	.write_overhead	= events_write_overhead,
};

static void free_cpu_state(struct sysprof_buffer *buffer)
{
	free_percpu(buffer->watches);
	free_percpu(buffer->batches);
}

/**
 * sysprof_buffer_start - start sampling into an instance
 * @buffer: zeroed
 * @file: one of the instance's events, which outlasts the session
 * @info: the IDs of the events
 * @settings: for the session
 *
 * Context: Process. May sleep.
 * Return: 0, or a negative errno.
 */
int sysprof_buffer_start(struct sysprof_buffer *buffer, struct trace_event_file *file,
			 const struct sysprof_trace_info *info,
			 const struct sysprof_settings *settings)
{
	int cpu, err;

	buffer->info = info;
	buffer->file = file;
	buffer->plain.tr = file->tr;
	buffer->sched_switch = sysprof_find_tracepoint("sched_switch");
	if (!buffer->sched_switch)
		return -ENOENT;
	buffer->watches = alloc_percpu(struct sysprof_watch);
	buffer->batches = alloc_percpu(struct sysprof_batch);
	if (!buffer->watches || !buffer->batches) {
		free_cpu_state(buffer);
		return -ENOMEM;
	}
	for_each_possible_cpu(cpu) {
		struct sysprof_watch *watch = per_cpu_ptr(buffer->watches, cpu);

		timer_setup(&watch->timer, watch_fn, TIMER_PINNED | TIMER_DEFERRABLE);
		watch->buffer = buffer;
		watch->cpu = cpu;
		sysprof_batch_init(per_cpu_ptr(buffer->batches, cpu), cpu);
	}

	sysprof_session_init(&buffer->session, &events_ops, settings);
	err = sysprof_session_start(&buffer->session);
	if (err)
		free_cpu_state(buffer);
	return err;
}

/**
 * sysprof_buffer_stop - undo sysprof_buffer_start(); the counts remain
 * @buffer: the instance
 *
 * Context: Process. May sleep.
 */
void sysprof_buffer_stop(struct sysprof_buffer *buffer)
{
	int cpu;

	sysprof_session_stop(&buffer->session);
	for_each_possible_cpu(cpu) {
		timer_shutdown_sync(&per_cpu_ptr(buffer->watches, cpu)->timer);
		sysprof_batch_destroy(per_cpu_ptr(buffer->batches, cpu));
	}
	free_cpu_state(buffer);
}
