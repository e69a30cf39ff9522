/* SPDX-License-Identifier: GPL-2.0 */
/* The sysprof tracer's cache of unwind rules, for user and kernel code. */
#ifndef _LINUX_SYSPROF_CACHE_H
#define _LINUX_SYSPROF_CACHE_H

#include <linux/percpu.h>
#include <linux/sysprof_step.h>

/*
 * A key names some code, and is never used for other code; 0 is no key. Those
 * of the kernel's own text have this bit, and the two above it are the cache's.
 */
#define SYSPROF_KEY_KERNEL	BIT(BITS_PER_LONG - 3)

/* Likewise for the owner of a recent step: a user address never passes for the kernel's. */
#define SYSPROF_OWNER_KERNEL	BIT(31)

DECLARE_PER_CPU(struct sysprof_recent *, sysprof_recent_steps);

/**
 * sysprof_recent_table - this CPU's recent steps
 *
 * Context: Interrupts off, which keeps the table from being freed.
 * Return: The table; NULL while nothing is sampled.
 */
static inline struct sysprof_recent *sysprof_recent_table(void)
{
	return __this_cpu_read(sysprof_recent_steps);
}

int sysprof_cache_alloc(void);
void sysprof_cache_free(void);
bool sysprof_cache_lookup(unsigned long key, unsigned long pc, bool interrupted,
			  struct sysprof_answer *answer);
bool sysprof_cache_known(unsigned long key, unsigned long pc, bool interrupted,
			 struct sysprof_rule *rule);
void sysprof_cache_insert(unsigned long key, unsigned long pc, bool interrupted,
			  const struct sysprof_span *span, const struct sysprof_answer *answer);

#endif /* _LINUX_SYSPROF_CACHE_H */
