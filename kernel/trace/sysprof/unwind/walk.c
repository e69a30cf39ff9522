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

#include "fast_path.h"
#include "walk.h"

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

static enum sysprof_stop enter_mapping(struct sysprof_walk *walk,
				       const struct sysprof_mapping **map)
{
	const struct sysprof_layout *layout = walk->out->layout;
	const struct sysprof_range *range;
	enum sysprof_stop stop;

	if (walk->state.pc < PAGE_SIZE || walk->state.pc >= walk->state.limit)
		return SYSPROF_BAD_ADDRESS;
	range = layout ? sysprof_layout_find(layout, walk->state.pc) : NULL;
	if (range && unlikely(range->mapping->uprobes)) {
		stop = undo_uprobes(walk, range->mapping->start);
		if (stop)
			return stop;
		range = sysprof_layout_find(layout, walk->state.pc);
	}
	if (!range)
		return wait_for(walk, SYSPROF_NEED_MAPPING);
	__set_bit(range->slot, walk->out->touched);
	*map = range->mapping;
	return SYSPROF_OK;
}

#define FRAME_POINTER_RULE(size) {							\
	.rule = {									\
		.cfa = SYSPROF_BASE_FP0,			.cfa_off = 2 * (size),		\
		.ra = SYSPROF_BASE_CFA | SYSPROF_LOAD,	.ra_off = -(size),		\
		.fp[0] = SYSPROF_BASE_CFA | SYSPROF_LOAD,	.fp_off[0] = -2 * (size),	\
		.fp[1] = SYSPROF_BASE_UNKNOWN,		.flags = SYSPROF_RULE_CHAIN,	\
	},										\
}

static const struct sysprof_cached_rule narrow_chain = FRAME_POINTER_RULE(4);
static const struct sysprof_cached_rule wide_chain = FRAME_POINTER_RULE(8);

static const struct sysprof_cached_rule *find_rule(struct sysprof_walk *walk,
						   const struct sysprof_mapping *map)
{
	struct sysprof_rule_set *cache = walk->cache;
	const struct sysprof_frame *state = &walk->state;
	const struct sysprof_cached_rule *rule;

	if (walk->given)
		return &walk->rule;
	if (map->key && cache) {
		if (state->interrupted)
			rule = sysprof_rule_lookup(cache, map->key + 1, state->pc);
		else
			rule = sysprof_rule_lookup_return(cache, map->key, state->pc);
		if (rule)
			return rule;
	}
	if (walk->budget > 0 && sysprof_rules_find(map, state, NULL, &walk->budget, &walk->rule))
		return &walk->rule;
	return NULL;
}

static __always_inline bool load_stack(const struct sysprof_frame *state,
				       unsigned long addr, unsigned long *val)
{
	if (likely(sysprof_load_user(state, addr, val)))
		return true;
	container_of(state, struct sysprof_walk, state)->fault = addr;
	return false;
}

/* Where the frame is that returns to a caller with this stack pointer. */
static unsigned long frame_place(const struct sysprof_frame *state)
{
	return state->sp - (SYSPROF_FRAME_POINTER ? min(state->sp, 2UL * state->word) : 0);
}

static __always_inline void record_frame(struct sysprof_walk *walk)
{
	struct sysprof_user_stack *out = walk->out;

	if (out->places)
		out->places[out->stack.nr] = frame_place(&walk->state);
	out->stack.frames[out->stack.nr++] = walk->state.pc;
}

/* Records the frame and steps to its caller, or does neither and waits. */
static __always_inline enum sysprof_stop step(struct sysprof_walk *walk,
					      const struct sysprof_cached_rule *rule)
{
	struct sysprof_stack *stack = &walk->out->stack;
	enum sysprof_stop stop;

	if (rule->stop == SYSPROF_BAD_ADDRESS)
		return SYSPROF_BAD_ADDRESS;
	if (stack->nr == walk->max)
		return SYSPROF_DEPTH;
	record_frame(walk);
	if (rule->stop)
		return rule->stop;

	walk->fault = 0;
	stop = sysprof_apply_rule(&walk->state, &rule->rule, load_stack, sysprof_read_reg);
	if (likely(!stop)) {
		walk->given = false;
	} else if (walk->fault >= PAGE_SIZE) {
		stack->nr--;
		return wait_for(walk, SYSPROF_NEED_PAGE);
	} else if (stop == SYSPROF_NO_RULE && walk->state.regs_partial && !walk->regs_final) {
		stack->nr--;
		return wait_for(walk, SYSPROF_NEED_TASK);
	}
	return stop;
}

static bool in_mapping(const struct sysprof_walk *walk, const struct sysprof_mapping *map)
{
	return walk->state.pc >= map->start && walk->state.pc < map->end;
}

/* Each of these two goes on until the walk ends, waits, or leaves the mapping. */
static __always_inline enum sysprof_stop cross_by_chain(struct sysprof_walk *walk,
							const struct sysprof_mapping *map)
{
	enum sysprof_stop stop;

	do {
		if (may_run(walk) && run_chain(walk, map) && !in_mapping(walk, map))
			return SYSPROF_OK;
		/* Apart, so that each rule is a constant to the compiler. */
		stop = walk->state.word == 8 ? step(walk, &wide_chain) : step(walk, &narrow_chain);
	} while (!stop && in_mapping(walk, map));
	return stop;
}

static __always_inline enum sysprof_stop cross_by_rules(struct sysprof_walk *walk,
							const struct sysprof_mapping *map)
{
	const struct sysprof_cached_rule *rule;
	enum sysprof_stop stop;

	do {
		rule = find_rule(walk, map);
		if (!rule)
			return wait_for(walk, SYSPROF_NEED_RULE);
		if (rule->plain && may_run(walk) && run_plain(walk, map, rule))
			stop = SYSPROF_OK;
		else
			stop = step(walk, rule);
	} while (!stop && in_mapping(walk, map));
	return stop;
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
	const struct sysprof_mapping *map;
	enum sysprof_stop stop;

	walk->need = SYSPROF_NEED_NOTHING;
	if (!sysprof_user_accessible()) {
		wait_for(walk, SYSPROF_NEED_TASK);
		return false;
	}

	/* Read once: another CPU may be taking it away, and frees it after a grace period. */
	walk->cache = READ_ONCE(*this_cpu_ptr(&sysprof_rule_cache));
	pagefault_disable();
	do {
		stop = enter_mapping(walk, &map);
		if (stop)
			break;
		if (SYSPROF_FRAME_POINTER && walk->by_frame_pointer)
			stop = cross_by_chain(walk, map);
		else
			stop = cross_by_rules(walk, map);
	} while (!stop);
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

	if (stack->nr < walk->max && walk->state.pc < walk->state.limit &&
	    (!stack->nr || walk->need == SYSPROF_NEED_PAGE))
		record_frame(walk);
	stack->stop = stop;
}
