/* SPDX-License-Identifier: GPL-2.0 */
/* A walk in process context, which can get what an interrupt cannot. */
#ifndef _SYSPROF_SLOW_WALK_H
#define _SYSPROF_SLOW_WALK_H

#include "../mm/access.h"
#include "walk.h"

/**
 * struct sysprof_walk_options - what the sampler wants of a walk
 * @max: the depth limit
 * @by_frame_pointer: as in &struct sysprof_walk
 * @places: note where each frame is, for the classic stream
 */
struct sysprof_walk_options {
	u16	max;
	bool	by_frame_pointer;
	bool	places;
};

/**
 * struct sysprof_slow_walk - a walk, with room for its frames
 * @user: the result
 * @walk: its progress
 * @map: a copy of the mapping that a rule is being sought in
 * @budget: the work left for finding rules
 * @layout_id: the ID that the frames so far were found under
 * @frames: the addresses, then their places, and then the frames of a list
 */
struct sysprof_slow_walk {
	struct sysprof_user_stack	user;
	struct sysprof_walk		walk;
	struct sysprof_mapping		map;
	int				budget;
	u32				layout_id;
	unsigned long			frames[];
};

struct sysprof_slow_walk *sysprof_slow_walk_alloc(const struct sysprof_walk_options *options);
bool sysprof_slow_walk(struct sysprof_slow_walk *slow, struct sysprof_access *access,
		       const struct sysprof_frame *start);

#endif /* _SYSPROF_SLOW_WALK_H */
