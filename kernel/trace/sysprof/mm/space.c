// SPDX-License-Identifier: GPL-2.0
/*
 * One record for each sampled address space.
 *
 * An interrupt may not look at VMAs, so deferred walks copy those that samples
 * touch into a layout, which interrupts read under RCU. An mmu_notifier marks
 * the copies that no longer hold, and the next sample to need one is deferred
 * to make it anew.
 */
#include <linux/file.h>
#include <linux/hashtable.h>
#include <linux/mm.h>
#include <linux/mmu_notifier.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "../unwind/rules.h"
#include "space.h"

/* Past this, a process forgets the mappings that the walk in hand has not touched. */
#define MAX_LAYOUT_SIZE	SZ_256K

struct sysprof_space {
	struct hlist_node		node;
	struct mmu_notifier		notifier;
	struct sysprof_layout __rcu	*layout;
	struct sysprof_origin		*origin;
	struct rcu_head			rcu;
};

/* Guards all below, and each space's layout and origin. */
static DEFINE_SPINLOCK(spaces_lock);
/* Holds one reference to each space's notifier. */
static DEFINE_HASHTABLE(spaces, 10);
static bool spaces_open;
static u32 last_id;

static struct sysprof_space *to_space(struct mmu_notifier *notifier)
{
	return container_of(notifier, struct sysprof_space, notifier);
}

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

static void space_drop(struct sysprof_space *space)
{
	lockdep_assert_held(&spaces_lock);

	if (hash_hashed(&space->node)) {
		hash_del_rcu(&space->node);
		mmu_notifier_put(&space->notifier);
	}
}

static int space_invalidate(struct mmu_notifier *notifier,
			    const struct mmu_notifier_range *range)
{
	const struct sysprof_range *near, *end;
	const struct sysprof_layout *layout;

	guard(rcu)();
	/* Pairs with the barrier in sysprof_space_learn(). */
	smp_mb();
	layout = rcu_dereference(to_space(notifier)->layout);
	if (!layout)
		return 0;

	near = sysprof_layout_search(layout, range->start - min(range->start, layout->reach));
	for (end = layout->ranges + layout->nr; near < end; near++) {
		struct sysprof_mapping *map = near->mapping;

		if (near->start - min(near->start, layout->reach) >= range->end)
			break;
		if (range->start < map->watch_end && range->end > map->watch_start)
			WRITE_ONCE(map->stale, true);
	}
	return 0;
}

static void space_release(struct mmu_notifier *notifier, struct mm_struct *mm)
{
	spin_lock(&spaces_lock);
	space_drop(to_space(notifier));
	spin_unlock(&spaces_lock);
}

static struct mmu_notifier *space_alloc(struct mm_struct *mm)
{
	struct sysprof_space *space = kzalloc(sizeof(*space), SYSPROF_GFP);

	return space ? &space->notifier : ERR_PTR(-ENOMEM);
}

static void space_free(struct mmu_notifier *notifier)
{
	struct sysprof_space *space = to_space(notifier);
	struct sysprof_layout *layout = rcu_dereference_protected(space->layout, true);
	unsigned int i;

	for (i = 0; layout && i < layout->nr; i++)
		kfree_rcu(layout->ranges[i].mapping, rcu);
	kvfree_rcu(layout, rcu);
	kfree_rcu(space->origin, rcu);
	kfree_rcu(space, rcu);
}

static const struct mmu_notifier_ops space_ops = {
	.invalidate_range_start	= space_invalidate,
	.release		= space_release,
	.alloc_notifier		= space_alloc,
	.free_notifier		= space_free,
};

struct registration {
	struct work_struct	work;
	struct mm_struct	*mm;
	struct mmu_notifier	*notifier;
};

static void register_for_task(struct work_struct *work)
{
	struct registration *job = container_of(work, struct registration, work);

	job->notifier = mmu_notifier_get(&space_ops, job->mm);
}

static struct mmu_notifier *get_notifier(struct sysprof_access *access)
{
	struct registration job = { .mm = current->mm };

	/*
	 * Registering takes only locks, but gives up at any pending signal, and task
	 * work runs just before signals are delivered. A worker has none.
	 */
	if (signal_pending(current)) {
		INIT_WORK_ONSTACK(&job.work, register_for_task);
		queue_work(system_highpri_wq, &job.work);
		flush_work(&job.work);
		destroy_work_on_stack(&job.work);
		return job.notifier;
	}

	if (!sysprof_mmap_write_lock(access))
		return ERR_PTR(-EBUSY);
	job.notifier = mmu_notifier_get_locked(&space_ops, job.mm);
	mmap_write_unlock(job.mm);
	return job.notifier;
}

static int space_create(struct sysprof_access *access)
{
	struct sysprof_origin *origin __free(kfree) = sysprof_origin_create(access->task);
	struct mm_struct *mm = current->mm;
	struct mmu_notifier *notifier;
	struct sysprof_space *space;
	int err;

	if (!origin)
		return -ENOMEM;
	notifier = get_notifier(access);
	/* A signal came in the meantime, so the next try goes to a worker. */
	if (notifier == ERR_PTR(-EINTR))
		return -EAGAIN;
	if (IS_ERR(notifier))
		return PTR_ERR(notifier);

	space = to_space(notifier);
	spin_lock(&spaces_lock);
	err = spaces_open ? 0 : -ESHUTDOWN;
	if (err || hash_hashed(&space->node)) {
		mmu_notifier_put(notifier);
	} else {
		space->origin = space->origin ?: no_free_ptr(origin);
		hash_add_rcu(spaces, &space->node, (unsigned long)mm);
	}
	spin_unlock(&spaces_lock);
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

static void layout_measure(struct sysprof_layout *layout)
{
	const struct sysprof_range *range;

	for (range = layout->ranges; range < layout->ranges + layout->nr; range++) {
		const struct sysprof_mapping *map = range->mapping;

		layout->size += map->size;
		layout->reach = max3(layout->reach, map->start - map->watch_start,
				     map->watch_end - map->end);
	}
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

	layout_measure(layout);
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
		kfree_rcu(old->ranges[i].mapping, rcu);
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

	map = sysprof_mapping_create(access, addr, &file);
	if (IS_ERR(map))
		return PTR_ERR(map);
	sysprof_rules_open(map, file, state, access);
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
		if (map->inode && vma_lookup(current->mm, addr)->anon_vma)
			WRITE_ONCE(map->stale, true);
		layout = NULL;
		map = NULL;
		err = 0;
	}
	rcu_read_unlock();
	mmap_read_unlock(current->mm);
free:
	kfree(map);
	return err;
}

/**
 * sysprof_space_leave - the current task is done with its address space
 *
 * A notifier that is still registered makes exit_mmap() wait for an SRCU grace
 * period, which a profiled process would feel.
 *
 * Context: Process.
 */
void sysprof_space_leave(void)
{
	struct sysprof_space *space;

	if (!current->mm || atomic_read(&current->mm->mm_users) > 1)
		return;

	guard(rcu)();
	space = current_space();
	if (space)
		space_release(&space->notifier, current->mm);
}

/**
 * sysprof_spaces_open - allow records to be made
 */
void sysprof_spaces_open(void)
{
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
			space_drop(hlist_entry(spaces[i].first, struct sysprof_space, node));
		cond_resched_lock(&spaces_lock);
	}
	spin_unlock(&spaces_lock);
}
