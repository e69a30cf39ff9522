/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Runs of ordinary frames, which are most of every stack.
 *
 * These loops do what the walk's general step does, for the cases in which there
 * is little to do: one mapping, pointers of the kernel's own size, and one window
 * of user access. At anything else, a fault included, they leave the walk at a
 * frame that is not yet recorded, and the general step decides what it means.
 */
#ifndef _SYSPROF_FAST_PATH_H
#define _SYSPROF_FAST_PATH_H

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

static __always_inline bool begin_access(const struct sysprof_frame *state)
{
	if (!can_do_masked_user_access())
		return user_read_access_begin((const void __user *)state->sp, sizeof(long));
	(void)masked_user_access_begin((const void __user *)state->sp);
	return true;
}

/* Steps out of frames by frame pointer. Returns true if it stepped at all. */
static __always_inline bool run_chain(struct sysprof_walk *walk, const struct sysprof_mapping *map)
{
	struct sysprof_frame *state = &walk->state;
	struct sysprof_stack *stack = &walk->out->stack;
	unsigned long *first = stack->frames + stack->nr, *next;

	if (!(state->fp_known & BIT(0)) || state->fp[0] < state->sp)
		return false;
	next = sysprof_follow_chain(state, first, stack->frames + walk->max, map->start,
				    map->end - map->start);
	if (next == first)
		return false;
	stack->nr += next - first;
	state->fp_known = BIT(0);
	state->interrupted = false;
	return true;
}

static __always_inline const unsigned long __user *slot(const void __user *top, s32 off)
{
	return top + off;
}

/* One that cannot be read is unknown, which matters only if a rule needs it. */
static __always_inline void reload_fp(struct sysprof_frame *state, unsigned int i,
				      const unsigned long __user *from)
{
	if (!from)
		return;
	state->fp_known &= ~BIT(i);
	if (!get_user(state->fp[i], from))
		state->fp_known |= BIT(i);
}

/*
 * Steps out of frames by plain cached rules, from @rule on. Returns true if it
 * stepped at all. A frame register is often saved and seldom needed, so the loop
 * only notes where it is.
 */
static noinline bool run_plain(struct sysprof_walk *walk, const struct sysprof_mapping *map,
			       const struct sysprof_cached_rule *rule)
{
	struct sysprof_rule_set *cache = walk->cache;
	struct sysprof_frame *state = &walk->state;
	struct sysprof_stack *stack = &walk->out->stack;
	unsigned long *next = stack->frames + stack->nr, *end = stack->frames + walk->max - 1;
	const unsigned long __user *fp0 = NULL, *fp1 = NULL;
	unsigned long sp = state->sp, value;
	u64 key = map->key;

	if (next >= end || !begin_access(state))
		return false;
	*next = state->pc;
	do {
		const void __user *top;
		unsigned long cfa = sp;

		if (unlikely(rule->rule.cfa != SYSPROF_BASE_SP)) {
			if (fp0)
				unsafe_get_user(cfa, fp0, out);
			else
				cfa = state->fp_known & BIT(0) ? state->fp[0] : 0;
			if (cfa < sp || cfa >= state->limit || cfa % sizeof(long))
				break;
		}
		cfa += rule->rule.cfa_off;
		if (unlikely(cfa >= state->limit))
			break;
		top = stack_pointer(cfa, state->limit);
		unsafe_get_user(value, slot(top, rule->rule.ra_off), out);
		if (rule->rule.fp_off[0])
			fp0 = slot(top, rule->rule.fp_off[0]);
		if (rule->rule.fp_off[1])
			fp1 = slot(top, rule->rule.fp_off[1]);
		*++next = value;
		sp = cfa;
		/* A hit under this key is an address in this mapping. */
		rule = sysprof_rule_lookup_return(cache, key, value);
	} while (likely(rule && rule->plain && next < end));
out:
	user_read_access_end();
	if (sp == state->sp)
		return false;
	reload_fp(state, 0, fp0);
	reload_fp(state, 1, fp1);
	stack->nr = next - stack->frames;
	state->pc = *next;
	state->sp = sp;
	state->interrupted = false;
	return true;
}

#endif /* _SYSPROF_FAST_PATH_H */
