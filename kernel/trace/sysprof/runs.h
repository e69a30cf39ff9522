/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs of ordinary frames, which are most of every stack.
 *
 * These loops do what the walk's general step does, for the cases in which there
 * is little to do: one mapping, pointers of the kernel's own size, and one window
 * of user access. At anything else, a fault included, they leave the walk at a
 * frame that is not yet recorded, and the general step decides what it means.
 */
#ifndef _SYSPROF_RUNS_H
#define _SYSPROF_RUNS_H

#include <linux/nospec.h>

#include "walk.h"

/* Returns @addr, or one that faults if it is not a user address, even in speculation. */
static __always_inline const unsigned long __user *stack_pointer(unsigned long addr,
								 unsigned long limit)
{
	const unsigned long __user *ptr = (const unsigned long __user *)addr;

	if (can_do_masked_user_access())
		return mask_user_address(ptr);
	return (const unsigned long __user *)array_index_nospec(addr, limit);
}

static __always_inline bool may_run(const struct sysprof_walk *walk)
{
	return walk->state.word == sizeof(long) && !walk->out->places &&
	       walk->state.sp >= SYSPROF_PLAIN_REACH && IS_ALIGNED(walk->state.sp, sizeof(long));
}

static __always_inline bool begin_access(const struct unwind_user_state *state)
{
	if (!can_do_masked_user_access())
		return user_read_access_begin((const void __user *)state->sp, sizeof(long));
	masked_user_access_begin((const void __user *)state->sp);
	return true;
}

/* Steps out of frames by frame pointer. Returns true if it stepped at all. */
static __always_inline bool run_chain(struct sysprof_walk *walk, const struct sysprof_mapping *map)
{
	struct unwind_user_state *state = &walk->state;
	struct sysprof_stack *stack = &walk->out->stack;
	unsigned long *first = stack->frames + stack->nr, *next;

	if (!(state->fp_known & BIT(0)))
		return false;
	next = unwind_user_chain(state, first, stack->frames + walk->max, map->start,
				 map->end - map->start);
	if (next == first)
		return false;
	stack->nr += next - first;
	state->fp_known = BIT(0);
	state->interrupted = false;
	return true;
}

/* Steps out of frames by plain cached rules, from @rule on. Returns true if it stepped at all. */
static noinline bool run_plain(struct sysprof_walk *walk, const struct sysprof_mapping *map,
			       const struct sysprof_rule *rule)
{
	struct sysprof_rule_set *cache = __this_cpu_read(sysprof_rule_cache);
	struct unwind_user_state *state = &walk->state;
	struct sysprof_stack *stack = &walk->out->stack;
	unsigned long *first = stack->frames + stack->nr, *next = first;
	unsigned long *end = stack->frames + walk->max;
	unsigned long sp = state->sp, pc = state->pc, limit = state->limit;
	u64 key = map->key;

	if (next == end || !begin_access(state))
		return false;
	do {
		unsigned long cfa = sp + rule->rule.cfa_off, caller, fp0, fp1;
		const void __user *top;

		if (unlikely(rule->rule.cfa != UNWIND_BASE_SP)) {
			cfa = state->fp[0] + rule->rule.cfa_off;
			if (!(state->fp_known & BIT(0)) || cfa <= sp || cfa % sizeof(long))
				break;
		}
		if (unlikely(cfa >= limit))
			break;
		top = stack_pointer(cfa, limit);
		unsafe_get_user(caller, (const unsigned long __user *)(top + rule->rule.ra_off), out);
		/* Both are read before either is kept, since the frame may have to be done again. */
		fp1 = state->fp[1];
		if (rule->rule.fp_off[1])
			unsafe_get_user(fp1, (const unsigned long __user *)(top + rule->rule.fp_off[1]),
					out);
		if (rule->rule.fp_off[0]) {
			unsafe_get_user(fp0, (const unsigned long __user *)(top + rule->rule.fp_off[0]),
					out);
			state->fp[0] = fp0;
		}
		state->fp[1] = fp1;
		state->fp_known |= rule->plain;
		*next++ = pc;
		pc = caller;
		sp = cfa;
		/* A hit under this key is an address in this mapping. */
		rule = sysprof_rule_lookup_return(cache, key, pc);
	} while (likely(rule && rule->plain && next < end));
out:
	user_read_access_end();
	if (next == first)
		return false;
	stack->nr = next - stack->frames;
	state->pc = pc;
	state->sp = sp;
	state->interrupted = false;
	return true;
}

#endif /* _SYSPROF_RUNS_H */
