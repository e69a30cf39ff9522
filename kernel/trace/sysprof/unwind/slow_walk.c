// SPDX-License-Identifier: GPL-2.0
/*
 * Runs the walk as an interrupt does, and each time that it stops for a mapping,
 * a rule or a page, provides that and takes it up again.
 */
#include <linux/slab.h>

#include "slow_walk.h"

/* The work that one walk may spend on finding rules. */
#define RULE_BUDGET		(1 << 22)
/* A walk starts over if the mappings get a new ID under it. */
#define MAX_RESTARTS		4
/* A frame can need its mapping, its rule and two pages of stack; then races. */
#define MAX_NEEDS_PER_FRAME	8

/**
 * sysprof_slow_walk_alloc - prepare a walk
 * @options: what is wanted of it
 *
 * Context: Process. May sleep.
 * Return: The walk, to kfree(), or NULL.
 */
struct sysprof_slow_walk *sysprof_slow_walk_alloc(const struct sysprof_walk_options *options)
{
	unsigned int max = options->max;
	bool lists = sysprof_has_lists();
	struct sysprof_slow_walk *slow;
	size_t size;

	size = struct_size(slow, frames, options->places ? 2 * max : max);
	slow = kmalloc(size + (lists ? max * sizeof(struct sysprof_listed) : 0), SYSPROF_GFP);
	if (!slow)
		return NULL;
	slow->user.stack.frames = slow->frames;
	slow->user.places = options->places ? slow->frames + max : NULL;
	slow->user.list.frames = lists ? (void *)slow + size : NULL;
	slow->walk.out = &slow->user;
	slow->walk.max = max;
	slow->walk.by_frame_pointer = options->by_frame_pointer;
	slow->budget = RULE_BUDGET;
	return slow;
}

static enum sysprof_stop learn_mapping(struct sysprof_slow_walk *slow,
				       struct sysprof_access *access)
{
	switch (sysprof_space_learn(access, &slow->walk.state, slow->layout_id,
				    slow->user.touched)) {
	case 0:
	case -EAGAIN:
		return SYSPROF_OK;
	case -EFAULT:
		return SYSPROF_BAD_ADDRESS;
	default:
		return SYSPROF_UNFINISHED;
	}
}

/* Returns %SYSPROF_OK if the walk can go on, or why it cannot. May sleep. */
static enum sysprof_stop supply_need(struct sysprof_slow_walk *slow, struct sysprof_access *access)
{
	struct sysprof_walk *walk = &slow->walk;

	switch (walk->need) {
	case SYSPROF_NEED_MAPPING:
		return learn_mapping(slow, access);
	case SYSPROF_NEED_RULE:
		walk->given = sysprof_rules_find(&slow->map, &walk->state, access, &slow->budget,
						 &walk->answer);
		sysprof_object_put(slow->map.object);
		return SYSPROF_OK;
	case SYSPROF_NEED_PAGE:
		return sysprof_fault_in(access, walk->fault) ? SYSPROF_OK : SYSPROF_UNREADABLE;
	default:
		/* The worker leaves this walk to the task. */
		access->blocked |= !walk->in_task;
		return SYSPROF_UNFINISHED;
	}
}

/*
 * Takes up the current layout after a sleep. Returns false if the frames so far
 * were found under another ID, which a sample cannot express.
 */
static bool refresh_layout(struct sysprof_slow_walk *slow)
{
	const struct sysprof_layout *layout = sysprof_current_layout();
	u32 before = slow->layout_id;

	slow->user.layout = layout;
	slow->layout_id = layout ? layout->id : 0;
	return !before || before == slow->layout_id;
}

/*
 * The search sleeps, so it gets a copy, with a reference to the object. Returns false
 * if the mapping has just gone.
 */
static bool copy_mapping(struct sysprof_slow_walk *slow)
{
	const struct sysprof_range *range = sysprof_layout_find(slow->user.layout,
								slow->walk.state.pc);

	if (!range)
		return false;
	slow->map = *range->mapping;
	if (slow->map.object && !refcount_inc_not_zero(&slow->map.object->users))
		return false;
	/* This walk ends here, and the next one reads the headers again. */
	if (slow->map.unread)
		WRITE_ONCE(range->mapping->stale, true);
	return true;
}

/* A list is walked from its start each time, and other threads can make that end earlier. */
static bool has_progressed(const struct sysprof_slow_walk *slow, unsigned int *nr,
			   unsigned int *listed)
{
	bool further = *nr != slow->user.stack.nr || *listed < slow->user.list.nr;

	*nr = slow->user.stack.nr;
	*listed = max_t(unsigned int, *listed, slow->user.list.nr);
	return further;
}

/* Returns false if the walk must start over, or is blocked. Drops the RCU lock to sleep. */
static bool walk_to_end(struct sysprof_slow_walk *slow, struct sysprof_access *access)
{
	struct sysprof_walk *walk = &slow->walk;
	unsigned int nr = 0, listed = 0, needs = 0;
	enum sysprof_stop stop;
	bool done;

	slow->layout_id = 0;
	refresh_layout(slow);
	do {
		local_irq_disable();
		done = sysprof_walk_run(walk);
		local_irq_enable();
		if (done)
			return true;

		needs = has_progressed(slow, &nr, &listed) ? 1 : needs + 1;
		if (needs > MAX_NEEDS_PER_FRAME) {
			stop = walk->need == SYSPROF_NEED_PAGE ? SYSPROF_UNREADABLE :
								 SYSPROF_UNFINISHED;
			break;
		}
		stop = SYSPROF_OK;
		if (walk->need == SYSPROF_NEED_RULE && !copy_mapping(slow))
			continue;

		rcu_read_unlock();
		stop = supply_need(slow, access);
		cond_resched();
		rcu_read_lock();
		if (access->blocked || !refresh_layout(slow))
			return false;
	} while (!stop);

	sysprof_walk_give_up(walk, stop);
	return true;
}

/**
 * sysprof_slow_walk - walk the user stack of a task that is in the kernel
 * @slow: the walk, which may have been tried before
 * @access: the task
 * @start: its innermost frame
 *
 * Context: Process, under rcu_read_lock(), which it drops to sleep.
 * Return: True if @slow->user is the result, valid until that lock is dropped.
 * Otherwise @access->blocked says whether to try again.
 */
bool sysprof_slow_walk(struct sysprof_slow_walk *slow, struct sysprof_access *access,
		       const struct sysprof_frame *start)
{
	struct sysprof_walk *walk = &slow->walk;
	unsigned int i;

	access->blocked = false;
	walk->task = access->task;
	walk->in_task = access->task == current;
	for (i = 0; i < MAX_RESTARTS && !access->blocked; i++) {
		walk->state = *start;
		sysprof_walk_start(walk, 0);
		walk->regs_final = walk->in_task || start->fp_known;
		bitmap_zero(slow->user.touched, SYSPROF_MAX_MAPPINGS);
		if (walk_to_end(slow, access))
			return true;
	}
	return false;
}
