/* SPDX-License-Identifier: GPL-2.0 */
/* The way to the rule finder, for user code. */
#ifndef _SYSPROF_RULES_H
#define _SYSPROF_RULES_H

#include <linux/sysprof_cache.h>

#include "../mm/mapping.h"

bool sysprof_rules_lookup_generated(const struct sysprof_mapping *map,
				    const struct sysprof_frame *frame,
				    struct sysprof_answer *answer);
bool sysprof_rules_find(const struct sysprof_mapping *map, const struct sysprof_frame *frame,
			struct sysprof_access *access, int *budget, struct sysprof_answer *answer);

/**
 * sysprof_rules_lookup - look for a frame's rule in the cache
 * @map: the mapping that holds @frame->pc
 * @frame: the frame
 * @answer: the result
 *
 * Context: Interrupts off, in the sampled task's address space.
 * Return: True if the rule was found.
 */
static inline bool sysprof_rules_lookup(const struct sysprof_mapping *map,
					const struct sysprof_frame *frame,
					struct sysprof_answer *answer)
{
	if (unlikely(!map->key))
		return false;
	if (unlikely(map->source == SYSPROF_SOURCE_GENERATED))
		return sysprof_rules_lookup_generated(map, frame, answer);
	return sysprof_cache_lookup(map->key, frame->pc + map->delta, frame->interrupted, answer);
}

#endif /* _SYSPROF_RULES_H */
