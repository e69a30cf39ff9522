/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A trail is a stretch of a thread's earlier stack, with the words that a replay read to
 * get along it. A later replay that comes to one of its frames, and finds the rest of those
 * words unchanged, would make the same steps. So it takes their result instead.
 *
 * This header also builds on a host.
 */
#ifndef _LINUX_SYSPROF_TRAIL_H
#define _LINUX_SYSPROF_TRAIL_H

#include <linux/sysprof_recent.h>

#define SYSPROF_TRAIL_STEPS	(BITS_PER_LONG == 64 ? 256 : 96)

struct sysprof_stack_word {
	unsigned long	addr;
	unsigned long	val;
};

/**
 * struct sysprof_joint - what the steps from one frame to the end of a trail depend on
 * @fp: the frame's first frame register; 0 if they do not use it
 * @marks: the union of theirs
 * @words: the first that they read. The others follow, to the end of the trail's array.
 */
struct sysprof_joint {
	unsigned long			fp;
	unsigned long			marks;
	const struct sysprof_stack_word	*words;
};

/**
 * struct sysprof_trail - steps that a replay has made, one after another
 * @owner: see &struct sysprof_recent; 0 if there are none
 * @nr: how many
 * @nr_to_save: how many of them it takes to get past the last that touches the frame register
 * @unshared: the steps that replays have made by themselves since
 * @fp_at: where that step has the register saved, as in &struct sysprof_replay
 * @end_sp: the stack pointer after the last step
 * @pcs: the address before each step, and after the last
 * @sps: the stack pointer before each step, and then %ULONG_MAX
 * @joints: one for each step
 * @words: the return addresses, and the saved frame registers that are used
 */
struct sysprof_trail {
	u32				owner;
	unsigned int			nr;
	unsigned int			nr_to_save;
	unsigned int			unshared;
	unsigned long			fp_at;
	unsigned long			end_sp;
	unsigned long			pcs[SYSPROF_TRAIL_STEPS + 1];
	unsigned long			sps[SYSPROF_TRAIL_STEPS + 1];
	struct sysprof_joint		joints[SYSPROF_TRAIL_STEPS];
	struct sysprof_stack_word	words[2 * SYSPROF_TRAIL_STEPS];
};

void sysprof_trail_lay(struct sysprof_trail *trail, const struct sysprof_recent *table, u32 owner,
		       unsigned int nr);

#endif /* _LINUX_SYSPROF_TRAIL_H */
