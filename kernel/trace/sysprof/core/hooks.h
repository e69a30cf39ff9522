/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The hooks that <linux/sysprof.h> puts into the rest of the kernel. A stock kernel
 * has none, so the module does without.
 */
#ifndef _SYSPROF_CORE_HOOKS_H
#define _SYSPROF_CORE_HOOKS_H

#include <linux/sysprof.h>

#ifdef CONFIG_SYSPROF_TRACER

void sysprof_hooks_enable(void);
void sysprof_hooks_disable(void);

/* Did the tick interrupt softirq work on the way out of another interrupt? */
static __always_inline bool sysprof_serving_irq_exit(struct pt_regs *regs)
{
	return __this_cpu_read(sysprof_in_irq_exit);
}

#else

static inline void sysprof_hooks_enable(void) { }
static inline void sysprof_hooks_disable(void) { }

/* On PREEMPT_RT only threads do such work, and an interrupt can preempt them in it. */
static __always_inline bool sysprof_serving_irq_exit(struct pt_regs *regs)
{
	return !IS_ENABLED(CONFIG_PREEMPT_RT) && unlikely(in_serving_softirq()) &&
	       sysprof_arch_under_interrupt(regs);
}

#endif /* CONFIG_SYSPROF_TRACER */

#endif /* _SYSPROF_CORE_HOOKS_H */
