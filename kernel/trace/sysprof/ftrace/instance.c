// SPDX-License-Identifier: GPL-2.0
/* Ties a session to each tracing instance, and hears from ftrace when its timers must change. */
#include <linux/slab.h>

#include "instance.h"

/**
 * sysprof_instance_set_packed - choose between the two streams
 * @instance: the instance
 * @packed: as in &struct sysprof_instance
 */
void sysprof_instance_set_packed(struct sysprof_instance *instance, bool packed)
{
	WRITE_ONCE(instance->session.settings.frame_places, !packed);
	WRITE_ONCE(instance->packed, packed);
}

/**
 * sysprof_instance_get - find or make an instance's state
 * @tr: the instance
 * @ops: for its session
 *
 * At boot, the tracer can be selected before the instance has files.
 *
 * Context: Process. May sleep.
 * Return: The state, or NULL if memory ran out.
 */
struct sysprof_instance *sysprof_instance_get(struct trace_array *tr,
					      const struct sysprof_ops *ops)
{
	static const struct sysprof_settings defaults = SYSPROF_DEFAULT_SETTINGS;
	struct sysprof_instance *instance = READ_ONCE(tr->sysprof);

	if (instance)
		return instance;
	instance = kzalloc(sizeof(*instance), GFP_KERNEL);
	if (!instance)
		return NULL;
	sysprof_session_init(&instance->session, ops, &defaults);
	sysprof_instance_set_packed(instance, false);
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
 * Call it before a CPU's buffer is shut, so that its deferred samples get in,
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

/**
 * sysprof_sync_soon - tracing has been turned on or off in some instance
 *
 * Context: Any.
 */
void sysprof_sync_soon(void)
{
	sysprof_sessions_sync_soon();
}
