/* SPDX-License-Identifier: GPL-2.0 */
/* A session's record of each thread's present wait. */
#ifndef _SYSPROF_WAIT_TABLE_H
#define _SYSPROF_WAIT_TABLE_H

#include <linux/hash.h>
#include <linux/spinlock.h>

#include "state.h"

/* A thread's record is among this many, from where its task hashes to. */
#define SYSPROF_WAIT_WAYS	32

enum sysprof_wait_state {
	SYSPROF_WAIT_NONE,
	SYSPROF_WAIT_BLOCKED,
	SYSPROF_WAIT_WOKEN,	/* it was blocked, and is now runnable */
	SYSPROF_WAIT_RUNNABLE,
};

/**
 * struct sysprof_wait - one thread's record, kept until the thread dies
 * @task: the thread; NULL if the record is free
 * @since: where the part of the wait begins that has no sample yet
 * @woken: when the thread was woken
 * @lock: held to end a wait, or a stretch of it; so the holder keeps the thread from running
 * @cpu: the CPU in whose periods those two times are counted
 * @state: an &enum sysprof_wait_state
 * @idle: it is a kernel thread with nothing to do, whose sleep is of no interest
 * @phase: for sysprof_choose_wait(), when blocked and when runnable
 *
 * The scheduler's own locks order the changes to @state.
 */
struct sysprof_wait {
	struct task_struct	*task;
	u32			since;
	u32			woken;
	arch_spinlock_t		lock;
	u16			cpu;
	u8			state;
	bool			idle;
	u16			phase[2];
};

/**
 * struct sysprof_wait_table - the records, which are looked up without a lock
 * @records: 2^@bits of them, and %SYSPROF_WAIT_WAYS more
 * @bits: see @records
 * @lock: held to take or free a record
 */
struct sysprof_wait_table {
	struct sysprof_wait	*records;
	unsigned int		bits;
	raw_spinlock_t		lock;
};

int sysprof_wait_table_init(struct sysprof_wait_table *table);
void sysprof_wait_table_free(struct sysprof_wait_table *table);
struct sysprof_wait *sysprof_wait_add(struct sysprof_wait_table *table, struct task_struct *task,
				      const struct sysprof_wait *initial);
void sysprof_wait_remove(struct sysprof_wait_table *table, struct task_struct *task);

static inline unsigned int sysprof_wait_table_size(const struct sysprof_wait_table *table)
{
	return BIT(table->bits) + SYSPROF_WAIT_WAYS;
}

/* The first of the records in which @task's can be. */
static __always_inline struct sysprof_wait *
sysprof_wait_ways(const struct sysprof_wait_table *table, const struct task_struct *task)
{
	return &table->records[hash_ptr(task, table->bits)];
}

static __always_inline struct sysprof_wait *
sysprof_wait_find(const struct sysprof_wait_table *table, const struct task_struct *task)
{
	struct sysprof_wait *wait = sysprof_wait_ways(table, task);

	for (unsigned int i = 0; i < SYSPROF_WAIT_WAYS; i++, wait++)
		/* Pairs with sysprof_wait_add(). */
		if (likely(smp_load_acquire(&wait->task) == task))
			return wait;
	return NULL;
}

/* The periods that a CPU has ticked for. This clock stands still while its timer does. */
static __always_inline u32 sysprof_periods(struct sysprof_sampler __percpu *samplers, int cpu)
{
	return READ_ONCE(per_cpu_ptr(samplers, cpu)->stats.counts[SYSPROF_TICKS]);
}

/* Splits the time from @wait->since to @now by what the thread was waiting for. */
static inline void sysprof_wait_split(const struct sysprof_wait *wait, u32 now, u32 *blocked,
				      u32 *runnable)
{
	/* Pairs with the wake-up, which takes no lock, and so may lie outside this time. */
	enum sysprof_wait_state state = smp_load_acquire(&wait->state);
	s32 total = max_t(s32, now - wait->since, 0), asleep = 0;

	if (state == SYSPROF_WAIT_BLOCKED)
		asleep = total;
	else if (state == SYSPROF_WAIT_WOKEN)
		asleep = clamp_t(s32, READ_ONCE(wait->woken) - wait->since, 0, total);
	*blocked = wait->idle ? 0 : asleep;
	*runnable = total - asleep;
}

#endif /* _SYSPROF_WAIT_TABLE_H */
