/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one fast path beside sysprof_step().
 *
 * Most frames of a sample were in an earlier sample too. So a CPU replays its recent
 * steps without looking for a mapping or a rule, until it joins the thread's trail.
 * Either way it reads the stack as it is now, and reuses only what follows from that
 * and from the code.
 *
 * Memory is read only through a callback, so this also builds on a host, where it is
 * fuzzed against the step.
 */
#ifndef _LINUX_SYSPROF_REPLAY_H
#define _LINUX_SYSPROF_REPLAY_H

#include <linux/nospec.h>
#include <linux/string.h>
#include <linux/sysprof_trail.h>

/* Reads an aligned word that lies between a frame's stack pointer and its @limit. */
typedef bool (*sysprof_read_word_fn)(unsigned long addr, unsigned long limit, unsigned long *val);

/**
 * struct sysprof_replayed - what a replay has made use of
 * @marks: the union of its steps' marks
 * @nr_shared: how many of the frames are the last ones of the trail
 * @shared_at: the index that the first of those has in the result
 */
struct sysprof_replayed {
	unsigned long	marks;
	unsigned int	nr_shared;
	unsigned int	shared_at;
};

/**
 * struct sysprof_replay - a replay in progress
 * @start: the frame that it began at
 * @limit: the end of the stack
 * @end: the end of the room for addresses
 * @pc: the frame that is next
 * @sp: its stack pointer
 * @fp_at: where its frame register is saved; 0 if no step has touched that. The
 *	register is often saved and seldom needed, so it is read only then.
 * @marks: those of the steps so far
 * @next: where to record @pc
 * @joint: the stack pointer of the trail's next frame that may be joined
 */
struct sysprof_replay {
	const struct sysprof_frame	*start;
	unsigned long			limit;
	unsigned long			*end;
	unsigned long			pc;
	unsigned long			sp;
	unsigned long			fp_at;
	unsigned long			marks;
	unsigned long			*next;
	const unsigned long		*joint;
};

/* Returns false if the next frame's register is unknown. */
static __always_inline bool sysprof_replay_fp(const struct sysprof_replay *at, unsigned long *fp,
					      sysprof_read_word_fn read)
{
	if (at->fp_at)
		return !(at->fp_at & SYSPROF_RECENT_FP_LOST) && read(at->fp_at, at->limit, fp);
	*fp = at->start->fp[0];
	return at->start->fp_known & BIT(0);
}

/* Reads no word that single steps would not. Passes over the joints that a change rules out. */
static __always_inline bool sysprof_trail_holds(struct sysprof_replay *at,
						const struct sysprof_trail *trail,
						const struct sysprof_joint *joint,
						sysprof_read_word_fn read)
{
	const struct sysprof_stack_word *end = trail->words + ARRAY_SIZE(trail->words);
	const struct sysprof_stack_word *word = joint->words;
	unsigned long val;

	if (joint->fp && !(sysprof_replay_fp(at, &val, read) && val == joint->fp))
		return false;
#pragma GCC unroll 4
	for (; word != end; word++)
		if (unlikely(!read(word->addr, at->limit, &val) || val != word->val))
			goto changed;
	return true;
changed:
	while (*at->joint <= word->addr)
		at->joint++;
	return false;
}

/* Goes to the end of the trail if the next frame is on it, and leaves room for its frames. */
static __always_inline void sysprof_replay_join(struct sysprof_replay *at,
						const struct sysprof_trail *trail,
						const unsigned long *result,
						struct sysprof_replayed *done,
						sysprof_read_word_fn read)
{
	const struct sysprof_joint *joints = trail->joints;
	const unsigned long *pcs = trail->pcs;
	size_t first, nr;

	while (*at->joint < at->sp)
		at->joint++;
	if (*at->joint != at->sp)
		return;
	first = array_index_nospec((size_t)(at->joint - trail->sps), SYSPROF_TRAIL_STEPS);
	nr = trail->nr - first;
	if (pcs[first] != at->pc || at->end - at->next < (long)nr ||
	    !sysprof_trail_holds(at, trail, &joints[first], read))
		return;

	done->nr_shared = nr;
	done->shared_at = at->next - result;
	at->next += nr;
	at->joint += nr;
	at->marks |= joints[first].marks;
	at->pc = pcs[trail->nr];
	at->sp = trail->end_sp;
	if (first < trail->nr_to_save)
		at->fp_at = trail->fp_at;
}

/**
 * sysprof_replay - make the steps from @frame on that this CPU remembers
 * @table: this CPU's
 * @owner: see &struct sysprof_recent; not 0
 * @trail: one that may be the thread's, or NULL. sysprof_copy_shared() must follow.
 * @frame: a caller's frame, whose pointers have the kernel's size. If it moves,
 *	all frame registers but the first become unknown.
 * @pcs: the addresses so far
 * @sps: the stack pointer that goes with each; or NULL
 * @nr: how many there are
 * @max: the room in @pcs
 * @done: the result
 * @read: reads the stack
 *
 * At anything unusual, a fault included, this leaves @frame unrecorded, and
 * sysprof_step() decides what it means. It may run with user access on, so it calls
 * no function but @read, and indexes no array that UBSAN would check.
 *
 * Context: Interrupts off.
 * Return: %SYSPROF_ROOT, or %SYSPROF_OK if the walk goes on at @frame.
 */
static __always_inline enum sysprof_stop
sysprof_replay(const struct sysprof_recent *table, u32 owner, const struct sysprof_trail *trail,
	       struct sysprof_frame *frame, unsigned long *pcs, unsigned long *sps,
	       unsigned int *nr, unsigned int max, struct sysprof_replayed *done,
	       sysprof_read_word_fn read)
{
	static const unsigned long no_joint = ULONG_MAX;
	const unsigned long word = sizeof(long);
	struct sysprof_replay at = {
		.start = frame, .limit = frame->limit, .end = pcs + max,
		.pc = frame->pc, .sp = frame->sp, .next = pcs + *nr,
		.joint = trail && trail->owner == owner ? trail->sps : &no_joint,
	};
	const struct sysprof_recent *step;
	enum sysprof_stop stop = SYSPROF_OK;

	*done = (struct sysprof_replayed){};
	if (at.sp < 2 * word || at.sp > at.limit || !IS_ALIGNED(at.sp, word))
		return SYSPROF_OK;

	while (!stop) {
		unsigned long cfa, caller = 0, fp;

		if (trail && at.sp >= *at.joint)
			sysprof_replay_join(&at, trail, pcs, done, read);
		if (unlikely(at.next >= at.end) || !sysprof_recent_find(table, owner, at.pc, &step))
			break;

		cfa = at.sp + step->size;
		if (unlikely(step->size & (SYSPROF_RECENT_ON_FP | SYSPROF_RECENT_ROOT))) {
			if (step->size == SYSPROF_RECENT_ROOT) {
				stop = SYSPROF_ROOT;
				goto record;
			}
			if (!sysprof_replay_fp(&at, &fp, read) || fp < at.sp || fp > at.limit ||
			    !IS_ALIGNED(fp, word))
				break;
			cfa = fp + step->size - SYSPROF_RECENT_ON_FP;
		}
		if (unlikely(cfa > at.limit || !read(cfa + step->ra_off, at.limit, &caller)))
			break;
		if (step->fp_off)
			at.fp_at = cfa + step->fp_off;
record:
		at.marks |= step->mark;
		if (sps)
			sps[at.next - pcs] = at.sp;
		*at.next++ = at.pc;
		at.pc = caller;
		at.sp = cfa;
	}

	*nr = at.next - pcs;
	done->marks = at.marks;
	if (!stop && at.sp != frame->sp) {
		frame->pc = at.pc;
		frame->sp = at.sp;
		frame->fp_known = sysprof_replay_fp(&at, frame->fp, read);
	}
	return stop;
}

/* Fills in the frames that a replay has taken from a trail. The arguments are the replay's. */
static __always_inline void sysprof_copy_shared(const struct sysprof_trail *trail,
						unsigned long *pcs, unsigned long *sps,
						const struct sysprof_replayed *done)
{
	size_t size = done->nr_shared * sizeof(long);

	if (!size)
		return;
	memcpy(pcs + done->shared_at, trail->pcs + trail->nr - done->nr_shared, size);
	if (sps)
		memcpy(sps + done->shared_at, trail->sps + trail->nr - done->nr_shared, size);
}

/**
 * sysprof_retrace - replay a stretch of the stack into a trail
 * @table: as for sysprof_replay()
 * @owner: likewise
 * @trail: the result, for sysprof_trail_lay()
 * @frame: where to begin; it moves
 * @max: the most steps to make; at least 1
 * @read: reads the stack
 *
 * Context: Interrupts off.
 * Return: The number of steps.
 */
static __always_inline unsigned int
sysprof_retrace(const struct sysprof_recent *table, u32 owner, struct sysprof_trail *trail,
		struct sysprof_frame *frame, unsigned int max, sysprof_read_word_fn read)
{
	unsigned long *pcs = trail->pcs, *sps = trail->sps;
	struct sysprof_replayed done;
	unsigned int nr = 0;

	if (sysprof_replay(table, owner, NULL, frame, pcs, sps, &nr,
			   min_t(unsigned int, max, SYSPROF_TRAIL_STEPS), &done, read))
		return nr - 1;
	pcs[nr] = frame->pc;
	sps[nr] = frame->sp;
	return nr;
}

#endif /* _LINUX_SYSPROF_REPLAY_H */
