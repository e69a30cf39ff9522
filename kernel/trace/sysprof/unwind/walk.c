// SPDX-License-Identifier: GPL-2.0
/*
 * The user stack walk: find the rule for an address, apply it, repeat.
 *
 * It runs with interrupts off and never faults. When it needs something that
 * takes sleeping, it says what and returns; slow_walk.c provides that and calls
 * it again. Every value that it reads is the process's to forge, so a caller is
 * recorded only if it lies in executable memory of that process.
 */
#include <linux/uprobes.h>

#include "walk.h"

/* A shorter stretch of frames is replayed as fast as it is compared. */
#define MIN_TRAIL	6
/*
 * Laying a trail takes two replays' work. So it is laid again only when replays have made
 * this many times its length in steps of their own.
 */
#define TRAIL_WEAR	16

static enum sysprof_stop wait_for(struct sysprof_walk *walk, enum sysprof_need need)
{
	walk->need = need;
	return SYSPROF_UNFINISHED;
}

#ifdef CONFIG_UPROBES
/* Replaces an address of the uprobes machinery with the one that it stands for. */
static enum sysprof_stop undo_uprobes(struct sysprof_walk *walk, unsigned long trampoline)
{
	struct sysprof_frame *state = &walk->state;
	struct uprobe_task *utask = READ_ONCE(walk->task->utask);
	struct return_instance *ri;

	if (!utask)
		return SYSPROF_OK;
	/* The task may be changing its list. */
	if (!walk->in_task)
		return wait_for(walk, SYSPROF_NEED_TASK);

	if (state->pc != trampoline) {
		/* A probed instruction, about to be stepped out of line. */
		if (state->interrupted && utask->active_uprobe && state->pc == utask->xol_vaddr)
			state->pc = utask->vaddr;
		return SYSPROF_OK;
	}

	/* ri->stack is from after the call, which may have pushed one word. */
	for (ri = utask->return_instances; ri; ri = ri->next) {
		if (state->sp - ri->stack <= state->word) {
			state->pc = ri->orig_ret_vaddr;
			state->interrupted = false;
			break;
		}
	}
	return SYSPROF_OK;
}
#else
static enum sysprof_stop undo_uprobes(struct sysprof_walk *walk, unsigned long trampoline)
{
	return SYSPROF_OK;
}
#endif

/* Where the frame is that returns to a caller with this stack pointer. */
static unsigned long frame_place(const struct sysprof_frame *frame, unsigned long sp)
{
	return sp - (SYSPROF_FRAME_POINTER ? min(sp, 2UL * frame->word) : 0);
}

/* Walks by frame pointer and by rules may run side by side, in two instances. */
static u32 recent_owner(const struct sysprof_walk *walk)
{
	BUILD_BUG_ON(BIT(SYSPROF_SERIAL_BITS + 1) > SYSPROF_OWNER_KERNEL);
	return walk->out->layout->serial << 1 | walk->by_frame_pointer;
}

static enum sysprof_stop find_range(struct sysprof_walk *walk, const struct sysprof_range **range)
{
	const struct sysprof_layout *layout = walk->out->layout;
	enum sysprof_stop stop;

	if (walk->state.pc < PAGE_SIZE || walk->state.pc >= walk->state.limit)
		return SYSPROF_BAD_ADDRESS;
	*range = layout ? sysprof_layout_find(layout, walk->state.pc) : NULL;
	if (*range && unlikely((*range)->mapping->uprobes)) {
		stop = undo_uprobes(walk, (*range)->mapping->start);
		if (stop)
			return stop;
		*range = sysprof_layout_find(layout, walk->state.pc);
	}
	if (!*range)
		return wait_for(walk, SYSPROF_NEED_MAPPING);
	__set_bit((*range)->slot, walk->out->touched);
	return SYSPROF_OK;
}

/* Lets later samples replay this step. A step's mark is the bit of its range. */
static void remember_step(struct sysprof_walk *walk, const struct sysprof_range *range)
{
	size_t index = range - walk->out->layout->ranges;

	if (!walk->state.interrupted && walk->recent && index < BITS_PER_LONG &&
	    !range->mapping->uprobes)
		sysprof_remember(walk->recent, recent_owner(walk), &walk->state, &walk->answer,
				 BIT(index));
}

/* Sets @walk->answer. Returns false if that takes a context that may sleep. */
static bool find_answer(struct sysprof_walk *walk, const struct sysprof_range *range)
{
	const struct sysprof_mapping *map = range->mapping;
	const struct sysprof_frame *frame = &walk->state;

	if (walk->given)
		return true;
	if (SYSPROF_FRAME_POINTER && walk->by_frame_pointer) {
		walk->answer = (struct sysprof_answer){ .rule = sysprof_chain_rule(frame->word) };
		walk->answer.rule.flags |= SYSPROF_RULE_CHAIN;
		remember_step(walk, range);
		return true;
	}
	if (!sysprof_rules_lookup(map, frame, &walk->answer) &&
	    (walk->budget <= 0 ||
	     !sysprof_rules_find(map, frame, NULL, &walk->budget, &walk->answer)))
		return false;
	/* Writable and generated code can change without notice, so each sample checks it. */
	if (map->key && map->source != SYSPROF_SOURCE_GENERATED)
		remember_step(walk, range);
	return true;
}

static __always_inline bool load_stack(const struct sysprof_frame *frame, unsigned long addr,
				       unsigned long *val)
{
	if (likely(sysprof_load_user(frame, addr, val)))
		return true;
	container_of(frame, struct sysprof_walk, state)->fault = addr;
	return false;
}

/* Goes back to where the fast path was first taken, to do without it from there. */
static void undo_replays(struct sysprof_walk *walk)
{
	walk->state = walk->before;
	walk->out->stack.nr = walk->nr_before;
	walk->given = false;
	walk->replayed = false;
	walk->no_replay = true;
}

/* Records the frame and moves to its caller, or does neither and waits. */
static enum sysprof_stop step(struct sysprof_walk *walk)
{
	struct sysprof_user_stack *out = walk->out;
	const struct sysprof_range *range;
	bool interrupted = walk->state.interrupted;
	unsigned int nr = out->stack.nr;
	enum sysprof_stop stop = find_range(walk, &range);

	if (stop)
		return stop;
	if (!find_answer(walk, range))
		return wait_for(walk, SYSPROF_NEED_RULE);
	if (out->places && nr < walk->max)
		out->places[nr] = frame_place(&walk->state, walk->state.sp);

	walk->fault = 0;
	stop = sysprof_step(&walk->state, &walk->answer, out->stack.frames, &out->stack.nr,
			    walk->max, load_stack, sysprof_read_reg);
	/*
	 * A reader names a caller by the byte before its address. Where a signal has
	 * interrupted a function's first instruction, that would be another function.
	 */
	if (unlikely(interrupted) && nr && out->stack.nr > nr)
		out->stack.frames[nr] += 1 + SYSPROF_PC_MODE;
	if (likely(!stop)) {
		walk->given = false;
		return SYSPROF_OK;
	}
	if (walk->fault >= PAGE_SIZE) {
		out->stack.nr = nr;
		return wait_for(walk, SYSPROF_NEED_PAGE);
	}
	if (stop != SYSPROF_NO_RULE || walk->answer.stop)
		return stop;

	/* The rule needs a register that is unknown. */
	if (walk->replayed) {
		undo_replays(walk);
		return SYSPROF_OK;
	}
	if (walk->state.regs_partial && !walk->regs_final) {
		out->stack.nr = nr;
		return wait_for(walk, SYSPROF_NEED_TASK);
	}
	return stop;
}

static __always_inline bool read_stack(unsigned long addr, unsigned long limit, unsigned long *val)
{
	addr = sysprof_mask_address(addr, limit);
	unsafe_get_user(*val, (const unsigned long __user *)addr, fault);
	*val = sysprof_untag(*val, limit);
	return true;
fault:
	return false;
}

static __always_inline enum sysprof_stop
replay_steps(struct sysprof_walk *walk, unsigned long *sps, struct sysprof_replayed *done)
{
	const struct sysprof_trail *trail = walk->trail;
	struct sysprof_stack *stack = &walk->out->stack;
	struct sysprof_frame *frame = &walk->state;
	u32 owner = recent_owner(walk);
	enum sysprof_stop stop;

	if (!user_read_access_begin((const void __user *)frame->sp, frame->limit - frame->sp)) {
		*done = (struct sysprof_replayed){};
		return SYSPROF_OK;
	}
	stop = sysprof_replay(walk->recent, owner, trail, frame, stack->frames, sps, &stack->nr,
			      walk->max, done, read_stack);
	user_read_access_end();
	sysprof_copy_shared(trail, stack->frames, sps, done);
	return stop;
}

static noinline enum sysprof_stop replay_with_places(struct sysprof_walk *walk,
						     struct sysprof_replayed *done)
{
	struct sysprof_user_stack *out = walk->out;
	unsigned int i = out->stack.nr;
	enum sysprof_stop stop = replay_steps(walk, out->places, done);

	for (; i < out->stack.nr; i++)
		out->places[i] = frame_place(&walk->state, out->places[i]);
	return stop;
}

/* Makes the last @nr frames, which were replayed from @sp and @fp on, the thread's trail. */
static noinline void lay_trail(struct sysprof_walk *walk, unsigned int nr, unsigned long sp,
			       unsigned long fp)
{
	const struct sysprof_stack *stack = &walk->out->stack;
	/* Had a step needed a register that was unknown, the replay would have ended there. */
	struct sysprof_frame from = {
		.pc = stack->frames[stack->nr - nr], .sp = sp, .fp = { fp }, .fp_known = BIT(0),
		.limit = walk->state.limit,
	};
	u32 owner = recent_owner(walk);

	if (!user_read_access_begin((const void __user *)sp, from.limit - sp))
		return;
	nr = sysprof_retrace(walk->recent, owner, walk->trail, &from, nr, read_stack);
	user_read_access_end();
	sysprof_trail_lay(walk->trail, walk->recent, owner, nr);
}

/* Takes the fast path for as far as it goes, and then checks the mappings that it crossed. */
static noinline enum sysprof_stop replay(struct sysprof_walk *walk)
{
	unsigned long sp = walk->state.sp, fp = walk->state.fp[0], marks;
	struct sysprof_replayed done __uninitialized;
	struct sysprof_user_stack *out = walk->out;
	unsigned int nr = out->stack.nr;
	enum sysprof_stop stop;

	if (!walk->replayed) {
		walk->before = walk->state;
		walk->nr_before = nr;
	}
	if (unlikely(out->places))
		stop = replay_with_places(walk, &done);
	else
		stop = replay_steps(walk, NULL, &done);

	nr = out->stack.nr - nr;
	if (nr >= MIN_TRAIL) {
		walk->trail->unshared += nr - done.nr_shared;
		if (unlikely(walk->trail->unshared >= TRAIL_WEAR * nr))
			lay_trail(walk, nr, sp, fp);
	}

	marks = done.marks;
	if (marks)
		walk->replayed = true;
	for (; marks; marks &= marks - 1) {
		const struct sysprof_range *range = &out->layout->ranges[__ffs(marks)];

		if (unlikely(!sysprof_mapping_current(range->mapping))) {
			undo_replays(walk);
			return SYSPROF_OK;
		}
		__set_bit(range->slot, out->touched);
	}
	return stop;
}

/* The thread stands still, so its list is as it was at the instant of the sample. */
static noinline void walk_list(struct sysprof_walk *walk)
{
	struct sysprof_user_stack *out = walk->out;
	const struct sysprof_list_shape *shape;
	unsigned long base;

	if (!out->layout || !out->list.frames || walk->state.word != sizeof(u64))
		return;
	shape = sysprof_lists_find(out->layout, &base);
	if (!shape)
		return;
	walk->in_list = true;
	walk->fault = sysprof_list_walk(&out->list, walk->max, shape, base,
					sysprof_thread_pointer(walk->task));
	if (walk->fault >= PAGE_SIZE && walk->fault < walk->state.limit)
		walk->need = SYSPROF_NEED_PAGE;
}

static __always_inline bool may_replay(const struct sysprof_walk *walk)
{
	const struct sysprof_recent *first;

	return !walk->state.interrupted && walk->recent && !walk->given && !walk->no_replay &&
	       sysprof_recent_find(walk->recent, recent_owner(walk), walk->state.pc, &first);
}

static __always_inline void use_history(struct sysprof_walk *walk)
{
	struct sysprof_history *history = sysprof_history();

	walk->recent = NULL;
	if (!history || !walk->out->layout || walk->state.word != sizeof(long))
		return;
	walk->recent = history->steps;
	walk->trail = &history->trails[(unsigned int)walk->task->pid % SYSPROF_NR_TRAILS];
}

/**
 * sysprof_walk_run - walk as far as can be without sleeping
 * @walk: the walk; @walk->out->layout is the current one
 *
 * Context: Interrupts off.
 * Return: True if the walk has ended; otherwise see @walk->need.
 */
bool sysprof_walk_run(struct sysprof_walk *walk)
{
	enum sysprof_stop stop = walk->in_list ? walk->out->stack.stop : SYSPROF_OK;

	walk->need = SYSPROF_NEED_NOTHING;
	if (!sysprof_user_accessible()) {
		wait_for(walk, SYSPROF_NEED_TASK);
		return false;
	}

	use_history(walk);
	pagefault_disable();
	while (!stop) {
		if (may_replay(walk))
			stop = replay(walk);
		stop = stop ?: step(walk);
	}
	if (sysprof_has_lists() && walk->need == SYSPROF_NEED_NOTHING)
		walk_list(walk);
	pagefault_enable();

	walk->out->stack.stop = stop;
	return walk->need == SYSPROF_NEED_NOTHING;
}

/**
 * sysprof_walk_give_up - end a walk whose need will not be met
 * @walk: the walk
 * @stop: the reason to give
 *
 * The frame that it waits at is recorded if it is beyond doubt: where execution
 * stopped, or a caller that has passed its checks.
 *
 * Context: Any.
 */
void sysprof_walk_give_up(struct sysprof_walk *walk, enum sysprof_stop stop)
{
	struct sysprof_stack *stack = &walk->out->stack;

	/* A list has said for itself that it is cut. */
	if (walk->in_list)
		return;
	if (stack->nr < walk->max && walk->state.pc < walk->state.limit &&
	    (!stack->nr || walk->need == SYSPROF_NEED_PAGE)) {
		if (walk->out->places)
			walk->out->places[stack->nr] = frame_place(&walk->state, walk->state.sp);
		stack->frames[stack->nr++] = walk->state.pc;
	}
	stack->stop = stop;
}
