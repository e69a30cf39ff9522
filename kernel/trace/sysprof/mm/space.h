/* SPDX-License-Identifier: GPL-2.0 */
/* What the tracer knows about a sampled address space. */
#ifndef _SYSPROF_SPACE_H
#define _SYSPROF_SPACE_H

#include "mapping.h"
#include "origin.h"

/* Mappings that one layout can tell apart: twice what the deepest stack can touch. */
#define SYSPROF_MAX_MAPPINGS	1024
#define SYSPROF_SERIAL_BITS	30

/**
 * struct sysprof_range - addresses whose meaning a layout has fixed
 * @start: the first
 * @end: the one after the last
 * @mapping: what is there now; anonymous memory may have shrunk since
 * @slot: its bit in a set of mappings, unique under the layout's ID
 */
struct sysprof_range {
	unsigned long		start;
	unsigned long		end;
	struct sysprof_mapping	*mapping;
	unsigned int		slot;
};

/**
 * struct sysprof_layout - the sampled mappings of an address space
 * @rcu: for freeing; a layout is replaced, never changed
 * @origin: the same in every layout of the address space
 * @id: the "space" of the trace; a new one is taken when an address changes
 *	its meaning
 * @serial: tells this layout from every other, of any address space; never 0
 * @nr_slots: the slots given out under @id
 * @nr: the length of @ranges
 * @size: the bytes that their mappings take
 * @list_note: kept by sysprof_lists_find(), and the one part that changes
 * @ranges: sorted and disjoint
 */
struct sysprof_layout {
	struct rcu_head			rcu;
	const struct sysprof_origin	*origin;
	u32				id;
	u32				serial;
	unsigned int			nr_slots;
	unsigned int			nr;
	unsigned int			size;
	u32				list_note;
	struct sysprof_range		ranges[];
};

void sysprof_spaces_open(void);
void sysprof_spaces_close(void);
const struct sysprof_layout *sysprof_current_layout(void);
int sysprof_space_learn(struct sysprof_access *access, const struct sysprof_frame *state,
			u32 id, const unsigned long *in_use);

/* The words of a set of mappings that @layout, which may be NULL, has slots in. */
static inline unsigned int sysprof_slot_words(const struct sysprof_layout *layout)
{
	return layout ? BITS_TO_LONGS(layout->nr_slots) : 0;
}

/* The last range that starts at or below @addr, or else the first. */
static inline const struct sysprof_range *
sysprof_layout_search(const struct sysprof_layout *layout, unsigned long addr)
{
	const struct sysprof_range *range = layout->ranges;
	unsigned int nr = layout->nr;

	while (nr > 1) {
		unsigned int half = nr / 2;

		if (addr >= range[half].start)
			range += half;
		nr -= half;
	}
	return range;
}

/**
 * sysprof_layout_find - find the current mapping at an address
 * @layout: where to look
 * @addr: the address
 *
 * Context: Under RCU.
 * Return: Its range, or NULL if sysprof_space_learn() must look.
 */
static inline const struct sysprof_range *
sysprof_layout_find(const struct sysprof_layout *layout, unsigned long addr)
{
	const struct sysprof_range *range = sysprof_layout_search(layout, addr);
	const struct sysprof_mapping *map = range->mapping;

	if (addr < map->start || addr >= map->end || !sysprof_mapping_current(map))
		return NULL;
	return range;
}

#endif /* _SYSPROF_SPACE_H */
