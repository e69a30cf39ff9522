// SPDX-License-Identifier: GPL-2.0
/*
 * The sysprof tracer: a sampling profiler that writes to the ring buffer.
 * See Documentation/trace/sysprof.rst.
 */
#include <linux/module.h>

#include "buffer.h"
#include "instance.h"
#include "prefix.h"
#include "print.h"
#include "readers.h"
#include "selftest.h"

static int sysprof_init(struct trace_array *tr)
{
	struct sysprof_instance *instance = sysprof_instance_get(tr, &sysprof_tracer_ops);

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
	sysprof_prefixes_open(iter);
	/* An earlier reader may have taken the metadata with it. */
	sysprof_repeat_metadata();
}

static void sysprof_pipe_close(struct trace_iterator *iter)
{
	struct sysprof_instance *instance = iter->tr->sysprof;

	WRITE_ONCE(instance->nr_pipes, instance->nr_pipes - 1);
	sysprof_prefixes_close(iter);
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

/* A new module may lie where a described one did. */
static int sysprof_module_notify(struct notifier_block *block, unsigned long state, void *mod)
{
#ifdef CONFIG_MODULES
	if (state == MODULE_STATE_COMING)
		sysprof_repeat_metadata();
#endif
	return NOTIFY_OK;
}

static struct notifier_block sysprof_module_block = {
	.notifier_call = sysprof_module_notify,
};

static int __init sysprof_tracer_init(void)
{
	return sysprof_tracer_ops_init() ?:
	       sysprof_core_init() ?:
	       register_module_notifier(&sysprof_module_block) ?:
	       register_tracer(&sysprof_tracer);
}
/* Early, so that ftrace=sysprof sees the drivers start. */
core_initcall(sysprof_tracer_init);
