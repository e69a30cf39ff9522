/* SPDX-License-Identifier: GPL-2.0 */
/* The sysprof tracer's cache of unwind rules, for user and kernel code. */
#ifndef _LINUX_SYSPROF_CACHE_H
#define _LINUX_SYSPROF_CACHE_H

#include <linux/percpu.h>
#include <linux/sysprof_replay.h>

/*
 * A key names some code, and is never used for other code; 0 is no key. Those
 * of the kernel's own text have this bit, and the two above it are the cache's.
 */
#define SYSPROF_KEY_KERNEL	BIT(BITS_PER_LONG - 3)

/* Likewise for the owner of a recent step: a user address never passes for the kernel's. */
#define SYSPROF_OWNER_KERNEL	BIT(31)

#define SYSPROF_NR_TRAILS	(BITS_PER_LONG == 64 ? 4 : 2)

/**
 * struct sysprof_history - what a CPU remembers of its walks
 * @steps: the recent ones
 * @trails: of user stacks, by the low bits of the thread ID
 */
struct sysprof_history {
	struct sysprof_recent	steps[1 << SYSPROF_RECENT_BITS];
	struct sysprof_trail	trails[SYSPROF_NR_TRAILS];
};

DECLARE_PER_CPU(struct sysprof_history *, sysprof_histories);

/**
 * sysprof_history - this CPU's
 *
 * Context: Interrupts off, which keeps it from being freed.
 * Return: The history; NULL while nothing is sampled.
 */
static inline struct sysprof_history *sysprof_history(void)
{
	return __this_cpu_read(sysprof_histories);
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
