// SPDX-License-Identifier: GPL-2.0
/*
 * One record for each sampled address space.
 *
 * An interrupt may not look at VMAs, so deferred walks copy those that samples
 * touch into a layout, which interrupts read under RCU. An MMU notifier marks
 * the copies that no longer hold, and the next sample to need one is deferred
 * to make it anew.
 *
 * It is an interval notifier, although it covers everything, because a plain one
 * makes the process's exit wait for an SRCU grace period.
 */
#include <linux/file.h>
#include <linux/hashtable.h>
#include <linux/mm.h>
#include <linux/mmu_notifier.h>
#include <linux/sched/signal.h>
#include <linux/sched/stat.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "space.h"

/* Past this, a process forgets the mappings that the walk in hand has not touched. */
#define MAX_LAYOUT_SIZE	SZ_256K
/* The records of processes that have ended are freed in batches. */
#define FREE_DELAY	(HZ / 10)

struct sysprof_space {
	struct hlist_node		node;
	struct llist_node		retired;
	struct mmu_interval_notifier	notifier;
	struct sysprof_layout __rcu	*layout;
	struct sysprof_origin		*origin;
	unsigned long			generated_key;
	struct rcu_head			rcu;
};

/* Guards all below, and each space's layout and origin. */
static DEFINE_SPINLOCK(spaces_lock);
static DEFINE_HASHTABLE(spaces, 10);
static bool spaces_open;
static u32 last_id;
static u32 last_serial;

static LLIST_HEAD(retired_spaces);

static struct sysprof_space *current_space(void)
{
	struct mm_struct *mm = current->mm;
	struct sysprof_space *space;

	hash_for_each_possible_rcu(spaces, space, node, (unsigned long)mm,
				   rcu_read_lock_any_held())
		if (space->notifier.mm == mm)
			return space;
	return NULL;
}

/**
 * sysprof_current_layout - the current task's sampled mappings
 *
 * Context: Under RCU, or with interrupts off.
 * Return: A layout of at least one mapping, or NULL.
 */
const struct sysprof_layout *sysprof_current_layout(void)
{
	struct sysprof_space *space = current_space();

	return space ? rcu_dereference_check(space->layout, rcu_read_lock_any_held()) : NULL;
}

static void space_free(struct sysprof_space *space)
{
	struct sysprof_layout *layout = rcu_dereference_protected(space->layout, true);
	unsigned int i;

	mmu_interval_notifier_remove(&space->notifier);
	for (i = 0; layout && i < layout->nr; i++)
		sysprof_mapping_free(layout->ranges[i].mapping);
	if (layout)
		kvfree_rcu(layout, rcu);
	kfree_rcu(space->origin, rcu);
	kfree_rcu(space, rcu);
}

static void free_retired_spaces(struct work_struct *work)
{
	struct sysprof_space *space, *next;

	llist_for_each_entry_safe(space, next, llist_del_all(&retired_spaces), retired) {
		space_free(space);
		cond_resched();
	}
}

static DECLARE_DELAYED_WORK(free_work, free_retired_spaces);

/* A notifier cannot be removed from its own callback, so a worker does that. */
static void space_retire(struct sysprof_space *space)
{
	lockdep_assert_held(&spaces_lock);

	if (!hash_hashed(&space->node))
		return;
	hash_del_rcu(&space->node);
	llist_add(&space->retired, &retired_spaces);
	queue_delayed_work(system_unbound_wq, &free_work, FREE_DELAY);
}

static void mark_stale(const struct sysprof_layout *layout, unsigned long start, unsigned long end)
{
	const struct sysprof_range *range = sysprof_layout_search(layout, start);

	for (; range < layout->ranges + layout->nr && range->start < end; range++)
		if (start < range->mapping->end && end > range->mapping->start)
			WRITE_ONCE(range->mapping->stale, true);
}

static bool space_invalidate(struct mmu_interval_notifier *notifier,
			     const struct mmu_notifier_range *range, unsigned long seq)
{
	struct sysprof_space *space = container_of(notifier, struct sysprof_space, notifier);
	const struct sysprof_layout *layout;

	if (range->event == MMU_NOTIFY_RELEASE) {
		spin_lock(&spaces_lock);
		space_retire(space);
		spin_unlock(&spaces_lock);
		return true;
	}

	guard(rcu)();
	/* Pairs with the barrier in sysprof_space_learn(). */
	smp_mb();
	layout = rcu_dereference(space->layout);
	if (layout)
		mark_stale(layout, range->start, range->end);
	return true;
}

static const struct mmu_interval_notifier_ops space_ops = {
	.invalidate = space_invalidate,
};

struct registration {
	struct work_struct	work;
	struct sysprof_space	*space;
	struct mm_struct	*mm;
	int			err;
};

static void register_for_task(struct work_struct *work)
{
	struct registration *job = container_of(work, struct registration, work);

	job->err = mmu_interval_notifier_insert(&job->space->notifier, job->mm, 0, ULONG_MAX,
						&space_ops);
}

static int register_notifier(struct sysprof_space *space, struct sysprof_access *access)
{
	struct registration job = { .space = space, .mm = current->mm };

	/*
	 * Registering takes only locks, but gives up at any pending signal, and task
	 * work runs just before signals are delivered. A worker has none.
	 *
	 * One of the locks is global. A task that lost a crowded CPU while holding it
	 * would stop every other new process for seconds. A worker soon gets it back.
	 */
	if (signal_pending(current) || (access->may_wait && !single_task_running())) {
		INIT_WORK_ONSTACK(&job.work, register_for_task);
		queue_work(system_highpri_wq, &job.work);
		flush_work(&job.work);
		destroy_work_on_stack(&job.work);
		return job.err;
	}

	if (!sysprof_mmap_write_lock(access))
		return -EBUSY;
	job.err = mmu_interval_notifier_insert_locked(&space->notifier, job.mm, 0, ULONG_MAX,
						      &space_ops);
	mmap_write_unlock(job.mm);
	return job.err;
}

static int space_create(struct sysprof_access *access)
{
	struct sysprof_origin *origin __free(kfree) = sysprof_origin_create(access->task);
	struct sysprof_space *space = kzalloc(sizeof(*space), SYSPROF_GFP);
	bool added = false;
	int err;

	err = origin && space ? register_notifier(space, access) : -ENOMEM;
	if (err) {
		kfree(space);
		/* A signal came in the meantime, so the next try goes to a worker. */
		return err == -EINTR ? -EAGAIN : err;
	}
	space->origin = no_free_ptr(origin);
	space->generated_key = sysprof_new_key();
	/* The notifier is not called until the invalidations under way have ended. */
	mmu_interval_read_begin(&space->notifier);

	spin_lock(&spaces_lock);
	rcu_read_lock();
	if (!spaces_open) {
		err = -ESHUTDOWN;
	} else if (!current_space()) {
		hash_add_rcu(spaces, &space->node, (unsigned long)current->mm);
		added = true;
	}
	rcu_read_unlock();
	spin_unlock(&spaces_lock);
	if (!added)
		space_free(space);
	return err;
}

static bool overlaps(const struct sysprof_range *range, const struct sysprof_mapping *map)
{
	return range->start < map->end && range->end > map->start;
}

/*
 * Finds the range that @map gets under the ID of @old. Returns false if there
 * is none, because an address would change its meaning.
 */
static bool layout_place(const struct sysprof_layout *old, struct sysprof_range *new)
{
	const struct sysprof_mapping *map = new->mapping;
	unsigned int i;

	new->slot = old->nr_slots;
	for (i = 0; i < old->nr; i++) {
		const struct sysprof_range *range = &old->ranges[i];

		if (!overlaps(range, map))
			continue;
		if (sysprof_mapping_same(range->mapping, map))
			new->slot = range->slot;
		else if (range->mapping->path[0] || map->path[0])
			return false;
		/* A JIT's memory changes shape all the time, and stays nameless. */
		new->start = min(new->start, range->start);
		new->end = max(new->end, range->end);
	}
	return true;
}

/* A full layout sheds the mappings that are not @in_use, if it has any such. */
static bool layout_must_shed(const struct sysprof_layout *old, const unsigned long *in_use)
{
	return old->nr_slots == SYSPROF_MAX_MAPPINGS ||
	       (old->size > MAX_LAYOUT_SIZE && bitmap_weight(in_use, old->nr_slots) < old->nr);
}

static void layout_replace(struct sysprof_space *space, struct sysprof_layout *old,
			   struct sysprof_layout *layout, struct sysprof_mapping *map,
			   const unsigned long *in_use)
{
	struct sysprof_range new = { map->start, map->end, map };
	bool shed = old && layout_must_shed(old, in_use);
	bool same_id = old && !shed && layout_place(old, &new);
	unsigned int i, nr_old = old ? old->nr : 0;
	DECLARE_BITMAP(dropped, SYSPROF_MAX_MAPPINGS) = {};

	for (i = 0; i < nr_old; i++) {
		const struct sysprof_range *range = &old->ranges[i];

		if (overlaps(range, map) || (shed && !test_bit(range->slot, in_use)) ||
		    (!same_id && READ_ONCE(range->mapping->stale)))
			__set_bit(i, dropped);
		else
			layout->ranges[layout->nr++] = *range;
	}

	if (!same_id)
		new = (struct sysprof_range){ map->start, map->end, map };
	for (i = layout->nr++; i && layout->ranges[i - 1].start > new.start; i--)
		layout->ranges[i] = layout->ranges[i - 1];
	layout->ranges[i] = new;

	for (i = 0; i < layout->nr; i++)
		layout->size += layout->ranges[i].mapping->size;
	if (map->source == SYSPROF_SOURCE_GENERATED)
		map->key = space->generated_key;
	last_serial = last_serial % (BIT(SYSPROF_SERIAL_BITS) - 1) + 1;
	layout->serial = last_serial;
	layout->origin = space->origin;
	if (same_id) {
		layout->id = old->id;
		layout->nr_slots = max(old->nr_slots, new.slot + 1);
	} else {
		layout->id = ++last_id ?: ++last_id;
		for (i = 0; i < layout->nr; i++)
			layout->ranges[i].slot = layout->nr_slots++;
	}

	rcu_assign_pointer(space->layout, layout);
	for_each_set_bit(i, dropped, nr_old)
		sysprof_mapping_free(old->ranges[i].mapping);
	kvfree_rcu(old, rcu);
}

/*
 * Takes over @map and @layout, which has room for @room ranges, if it succeeds.
 * @in_use are slots under @id.
 */
static bool space_publish(struct sysprof_mapping *map, struct sysprof_layout *layout,
			  unsigned int room, u32 id, const unsigned long *in_use)
{
	static const DECLARE_BITMAP(none, SYSPROF_MAX_MAPPINGS);
	struct sysprof_layout *old = NULL;
	struct sysprof_space *space;
	bool fits;

	spin_lock(&spaces_lock);
	space = current_space();
	if (space)
		old = rcu_dereference_protected(space->layout, lockdep_is_held(&spaces_lock));
	fits = space && (!old || old->nr < room);
	if (fits)
		layout_replace(space, old, layout, map, old && old->id == id ? in_use : none);
	spin_unlock(&spaces_lock);
	return fits;
}

/**
 * sysprof_space_learn - add the mapping that a walk has met to the current layout
 * @access: the walk's
 * @state: the frame that lies in the mapping
 * @id: the layout that the walk has used so far
 * @in_use: the slots that it has touched there, which a full layout keeps
 *
 * Context: Process, in the sampled task's address space. May sleep.
 * Return: 0, or -EAGAIN, after which the caller should look again; -EFAULT if
 * no code is mapped there; or another negative errno.
 */
int sysprof_space_learn(struct sysprof_access *access, const struct sysprof_frame *state,
			u32 id, const unsigned long *in_use)
{
	struct sysprof_layout *layout __free(kvfree) = NULL;
	struct file *file __free(fput) = NULL;
	const struct sysprof_layout *old;
	unsigned long addr = state->pc;
	struct sysprof_mapping *map;
	unsigned int room;
	bool known;
	int err;

	map = sysprof_mapping_create(access, state, &file);
	if (IS_ERR(map))
		return PTR_ERR(map);
	err = -EBUSY;
	if (access->blocked)
		goto free;

	rcu_read_lock();
	known = current_space();
	old = sysprof_current_layout();
	room = old ? old->nr + 1 : 1;
	rcu_read_unlock();

	err = known ? 0 : space_create(access);
	if (err)
		goto free;
	err = -ENOMEM;
	layout = kvzalloc(struct_size(layout, ranges, room), SYSPROF_GFP);
	if (!layout)
		goto free;

	/* The lock keeps the mapping in place until the notifier can see it. */
	err = -EBUSY;
	if (!sysprof_mmap_read_lock(access))
		goto free;
	err = -EAGAIN;
	rcu_read_lock();
	if (sysprof_mapping_watch(map, file) && space_publish(map, layout, room, id, in_use)) {
		/*
		 * A debugger needs only the read lock to patch code. Either its
		 * notifier sees the new layout, or we see its anon_vma.
		 */
		smp_mb();
		if (map->source == SYSPROF_SOURCE_FILE && vma_lookup(current->mm, addr)->anon_vma)
			WRITE_ONCE(map->stale, true);
		layout = NULL;
		err = 0;
	}
	rcu_read_unlock();
	mmap_read_unlock(current->mm);
free:
	if (err)
		sysprof_mapping_free(map);
	return err;
}

/**
 * sysprof_spaces_open - allow records to be made
 */
void sysprof_spaces_open(void)
{
	sysprof_objects_open();
	spin_lock(&spaces_lock);
	spaces_open = true;
	spin_unlock(&spaces_lock);
}

/**
 * sysprof_spaces_close - drop every record, and make no more
 *
 * Context: Process. May sleep.
 */
void sysprof_spaces_close(void)
{
	unsigned int i;

	spin_lock(&spaces_lock);
	spaces_open = false;
	for (i = 0; i < HASH_SIZE(spaces); i++) {
		while (!hlist_empty(&spaces[i]))
			space_retire(hlist_entry(spaces[i].first, struct sysprof_space, node));
		cond_resched_lock(&spaces_lock);
	}
	spin_unlock(&spaces_lock);
	flush_delayed_work(&free_work);
	sysprof_objects_close();
}
