// SPDX-License-Identifier: GPL-2.0
/* The scheduler's hooks cannot allocate, so there is a record for as many threads as can exist. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "wait_table.h"

#define MIN_BITS	10
#define MAX_BITS	17

/**
 * sysprof_wait_table_init - make an empty table
 * @table: the table
 *
 * Context: Process. May sleep.
 * Return: 0, or -ENOMEM.
 */
int sysprof_wait_table_init(struct sysprof_wait_table *table)
{
	/* By default, the stacks of threads may take an eighth of memory. */
	unsigned long threads = totalram_pages() / DIV_ROUND_UP(8 * THREAD_SIZE, PAGE_SIZE);

	table->bits = clamp(order_base_2(2 * threads), MIN_BITS, MAX_BITS);
	raw_spin_lock_init(&table->lock);
	table->records = kvcalloc(sysprof_wait_table_size(table), sizeof(*table->records),
				  GFP_KERNEL);
	if (!table->records)
		return -ENOMEM;
	for (unsigned int i = 0; i < sysprof_wait_table_size(table); i++)
		table->records[i].lock = (arch_spinlock_t)__ARCH_SPIN_LOCK_UNLOCKED;
	return 0;
}

void sysprof_wait_table_free(struct sysprof_wait_table *table)
{
	kvfree(table->records);
}

static struct sysprof_wait *take_place(struct sysprof_wait_table *table, struct task_struct *task,
				       const struct sysprof_wait *initial)
{
	struct sysprof_wait *wait = sysprof_wait_ways(table, task);
	struct sysprof_wait *end = wait + SYSPROF_WAIT_WAYS;

	while (wait->task)
		if (++wait == end)
			return NULL;
	arch_spin_lock(&wait->lock);
	wait->since = initial->since;
	wait->cpu = initial->cpu;
	wait->state = initial->state;
	wait->idle = initial->idle;
	memcpy(wait->phase, initial->phase, sizeof(wait->phase));
	/* Pairs with sysprof_wait_find(). */
	smp_store_release(&wait->task, task);
	arch_spin_unlock(&wait->lock);
	return wait;
}

/**
 * sysprof_wait_add - give a thread a record, unless it has one
 * @table: the table
 * @task: the thread
 * @initial: the time, CPU, state and phases for a new record
 *
 * Context: Any.
 * Return: Its record; NULL if there is no room, or it is about to die.
 */
struct sysprof_wait *sysprof_wait_add(struct sysprof_wait_table *table, struct task_struct *task,
				      const struct sysprof_wait *initial)
{
	struct sysprof_wait *wait;
	unsigned long flags;

	raw_spin_lock_irqsave(&table->lock, flags);
	wait = sysprof_wait_find(table, task);
	/* Unless it is dead, sysprof_wait_remove() is still to come, and will find the record. */
	if (!wait && !(READ_ONCE(task->__state) & TASK_DEAD))
		wait = take_place(table, task, initial);
	raw_spin_unlock_irqrestore(&table->lock, flags);
	return wait;
}

/**
 * sysprof_wait_remove - free a thread's record, if it has one
 * @table: the table
 * @task: the thread, which is being switched out for the last time
 *
 * Context: Interrupts off.
 */
void sysprof_wait_remove(struct sysprof_wait_table *table, struct task_struct *task)
{
	struct sysprof_wait *wait;

	raw_spin_lock(&table->lock);
	wait = sysprof_wait_find(table, task);
	if (wait) {
		arch_spin_lock(&wait->lock);
		wait->state = SYSPROF_WAIT_NONE;
		WRITE_ONCE(wait->task, NULL);
		arch_spin_unlock(&wait->lock);
	}
	raw_spin_unlock(&table->lock);
}
