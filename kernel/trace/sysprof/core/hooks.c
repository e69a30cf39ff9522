// SPDX-License-Identifier: GPL-2.0
/* Turns the hooks on while anything is sampled. */
#include <linux/smp.h>

#include "hooks.h"

DEFINE_STATIC_KEY_FALSE(sysprof_running);
DEFINE_PER_CPU(bool, sysprof_in_irq_exit);

static void clear_irq_exit(void *unused)
{
	__this_cpu_write(sysprof_in_irq_exit, false);
}

/* These two are called with the hotplug lock held. */
void sysprof_hooks_enable(void)
{
	static_branch_enable_cpuslocked(&sysprof_running);
	/* The hook's two calls are patched one by one, so the first may have run alone. */
	on_each_cpu(clear_irq_exit, NULL, true);
}

void sysprof_hooks_disable(void)
{
	static_branch_disable_cpuslocked(&sysprof_running);
}
