// SPDX-License-Identifier: GPL-2.0
/*
 * sysprof.ko: the sampling profiler as trace events, for a kernel that was built
 * without the tracer. See Documentation/trace/sysprof-module.rst.
 */
#include <linux/module.h>
#include <linux/rcupdate.h>

#include "../core/session.h"
#include "events.h"
#include "notify.h"
#include "recording.h"

static int __init sysprof_module_init(void)
{
	int err = sysprof_core_init();

	if (err)
		return err;
	err = sysprof_notify_init();
	if (err)
		goto exit_core;
	err = sysprof_events_open();
	if (!err)
		return 0;
	sysprof_notify_exit();
exit_core:
	sysprof_core_exit();
	return err;
}
module_init(sysprof_module_init);

static void __exit sysprof_module_exit(void)
{
	sysprof_notify_exit();
	sysprof_core_exit();
	sysprof_recordings_free();
	/* Task work and workers still run a few of our instructions after their module_put(). */
	synchronize_rcu_tasks();
	rcu_barrier();
}
module_exit(sysprof_module_exit);

MODULE_DESCRIPTION("Sampling profiler with whole kernel and user stacks");
MODULE_LICENSE("GPL");
