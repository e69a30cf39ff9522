// SPDX-License-Identifier: GPL-2.0
/*
 * The sysprof tracer: a sampling profiler that writes to the ring buffer.
 * See Documentation/trace/sysprof.rst.
 *
 * This file ties a profiling session to each tracing instance.
 */
#include <linux/module.h>
#include <linux/slab.h>

#include "tracer.h"

static const struct sysprof_settings default_settings = {
	.period_us	= 1000,
	.max_depth	= SYSPROF_MAX_DEPTH,
	.guest_depth	= SYSPROF_MAX_DEPTH,
	.jitter		= 1,
	.eh_frame	= IS_ENABLED(CONFIG_SYSPROF_EH_FRAME),
};

/**
 * sysprof_instance_get - find or make an instance's state
 * @tr: the instance
 *
 * At boot, the tracer can be selected before the instance has files.
 *
 * Context: Process. May sleep.
 * Return: The state, or NULL if memory ran out.
 */
struct sysprof_instance *sysprof_instance_get(struct trace_array *tr)
{
	struct sysprof_instance *instance = READ_ONCE(tr->sysprof);

	if (instance)
		return instance;
	instance = kzalloc(sizeof(*instance), GFP_KERNEL);
	if (!instance)
		return NULL;
	instance->session.settings = default_settings;
	instance->tr = tr;
	if (cmpxchg(&tr->sysprof, NULL, instance))
		kfree(instance);
	return tr->sysprof;
}

/**
 * sysprof_instance_free - an instance, with its tracer and files, is gone
 * @tr: the instance
 */
void sysprof_instance_free(struct trace_array *tr)
{
	kfree(tr->sysprof);
}

/**
 * sysprof_set_cpus - an instance is traced on these CPUs at most
 * @tr: the instance
 * @cpus: the CPUs
 *
 * Call it before a CPU's buffer is shut, so that its parked samples get in,
 * and after one is opened.
 *
 * Context: Process. May sleep.
 */
void sysprof_set_cpus(struct trace_array *tr, const struct cpumask *cpus)
{
	struct sysprof_instance *instance = READ_ONCE(tr->sysprof);

	if (instance)
		sysprof_session_sync(&instance->session, cpus);
}

static struct trace_array *session_tr(struct sysprof_session *session)
{
	return container_of(session, struct sysprof_instance, session)->tr;
}

struct sysprof_emitter *sysprof_emitter_create(struct sysprof_session *session, int cpu)
{
	struct sysprof_emitter *emitter;

	emitter = kzalloc_node(sizeof(*emitter), GFP_KERNEL, cpu_to_node(cpu));
	if (emitter) {
		emitter->tr = session_tr(session);
		emitter->data = per_cpu_ptr(emitter->tr->array_buffer.data, cpu);
	}
	return emitter;
}

bool sysprof_cpu_traced(struct sysprof_session *session, int cpu)
{
	struct trace_array *tr = session_tr(session);

	return tracer_tracing_is_on(tr) && cpumask_test_cpu(cpu, tr->tracing_cpumask);
}

bool sysprof_filtered(struct sysprof_sampler *sampler, bool softirq)
{
	struct sysprof_emitter *emitter = sampler->emitter;

	/* After a traceoff trigger, the timers take a moment to stop. */
	if (unlikely(READ_ONCE(emitter->tr->buffer_disabled)))
		return true;
	/* Softirq work is no chosen process's. */
	if (softirq)
		return rcu_access_pointer(emitter->tr->filtered_pids);
	/* Kept up by set_event_pid at each switch; its list would take a lock. */
	return emitter->data->ignore_pid;
}

u64 sysprof_trace_clock(struct sysprof_sampler *sampler)
{
	return ring_buffer_time_stamp(sampler->emitter->tr->array_buffer.buffer);
}

static int sysprof_init(struct trace_array *tr)
{
	struct sysprof_instance *instance = sysprof_instance_get(tr);

	return instance ? sysprof_session_start(&instance->session) : -ENOMEM;
}

static void sysprof_reset(struct trace_array *tr)
{
	sysprof_session_stop(&tr->sysprof->session);
}

static void sysprof_start_stop(struct trace_array *tr)
{
	sysprof_set_cpus(tr, cpu_possible_mask);
}

static void sysprof_pipe_open(struct trace_iterator *iter)
{
	struct sysprof_instance *instance = iter->tr->sysprof;

	WRITE_ONCE(instance->nr_pipes, instance->nr_pipes + 1);
	/* An earlier reader may have taken the announcements with it. */
	sysprof_announce_again();
}

static void sysprof_pipe_close(struct trace_iterator *iter)
{
	struct sysprof_instance *instance = iter->tr->sysprof;

	WRITE_ONCE(instance->nr_pipes, instance->nr_pipes - 1);
}

/* A result of 0 leaves the reading itself to ftrace. */
static ssize_t sysprof_read(struct trace_iterator *iter, struct file *file, char __user *buf,
			    size_t count, loff_t *pos)
{
	return sysprof_wait_for_batch(iter, file);
}

static ssize_t sysprof_splice_read(struct trace_iterator *iter, struct file *file, loff_t *pos,
				   struct pipe_inode_info *pipe, size_t len, unsigned int flags)
{
	return sysprof_wait_for_batch(iter, file);
}

static struct tracer sysprof_tracer __read_mostly = {
	.name		 = "sysprof",
	.init		 = sysprof_init,
	.reset		 = sysprof_reset,
	.start		 = sysprof_start_stop,
	.stop		 = sysprof_start_stop,
	.pipe_open	 = sysprof_pipe_open,
	.pipe_close	 = sysprof_pipe_close,
	.read		 = sysprof_read,
	.splice_read	 = sysprof_splice_read,
	.print_line	 = sysprof_print_line,
#ifdef CONFIG_FTRACE_STARTUP_TEST
	.selftest	 = sysprof_selftest,
#endif
	.allow_instances = true,
};

/* A new module may lie where an announced one did. */
static int sysprof_module_notify(struct notifier_block *block, unsigned long state, void *mod)
{
#ifdef CONFIG_MODULES
	if (state == MODULE_STATE_COMING)
		sysprof_announce_again();
#endif
	return NOTIFY_OK;
}

static struct notifier_block sysprof_module_block = {
	.notifier_call = sysprof_module_notify,
};

static int __init sysprof_tracer_init(void)
{
	return sysprof_output_init() ?:
	       sysprof_sessions_init() ?:
	       register_module_notifier(&sysprof_module_block) ?:
	       register_tracer(&sysprof_tracer);
}
/* Early, so that ftrace=sysprof sees the drivers start. */
core_initcall(sysprof_tracer_init);
