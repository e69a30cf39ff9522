/* SPDX-License-Identifier: GPL-2.0 */
/* What the tracer knows about a sampled address space. */
#ifndef _SYSPROF_SPACE_H
#define _SYSPROF_SPACE_H

#include <linux/buildid.h>
#include <linux/fs.h>
#include <linux/sysprof_unwind.h>

#include "access.h"
#include "origin.h"

/* Mappings that one layout can tell apart: twice what the deepest stack can touch. */
#define SYSPROF_MAX_MAPPINGS	1024

#define SYSPROF_MAPPING_DELETED	BIT(0)
#define SYSPROF_MAPPING_CUT	BIT(1)

/**
 * struct sysprof_mapping - an executable mapping, as it was when looked at
 * @start: its first address
 * @end: the address after its last
 * @stale: it has changed or gone since
 * @unread: a read failed while @tables were filled in, so they are not to be believed
 * @uprobes: it is the page in which uprobes has its trampoline, and steps instructions
 * @size: the bytes that this takes
 * @key: its rules' key in the cache, never reused; 0 if they are not cached
 * @inode: the file, if @key depends on it; valid while not @stale
 * @ctime: the file's last change
 * @image: the address of the file's ELF header, or 0
 * @watch_start: a change between here and @watch_end makes it @stale
 * @watch_end: see @watch_start
 * @tables: the rule finder's notes
 * @rcu: for freeing
 * @offset: the place of @start in the file
 * @ino: the file's inode number
 * @dev: the file's device
 * @flags: SYSPROF_MAPPING_*
 * @build_id_len: the bytes used in @build_id
 * @build_id: the file's build ID
 * @path: the file's name; empty for anonymous memory
 */
struct sysprof_mapping {
	unsigned long		start;
	unsigned long		end;
	bool			stale;
	bool			unread;
	bool			uprobes;
	u16			size;
	u64			key;
	struct inode		*inode;
	struct timespec64	ctime;
	unsigned long		image;
	unsigned long		watch_start;
	unsigned long		watch_end;
	struct sysprof_tables tables;
	struct rcu_head		rcu;
	u64			offset;
	u64			ino;
	dev_t			dev;
	u8			flags;
	u8			build_id_len;
	u8			build_id[BUILD_ID_SIZE_MAX];
	char			path[];
};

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
 * @nr_slots: the slots given out under @id
 * @nr: the length of @ranges
 * @size: the bytes that their mappings take
 * @reach: no mapping is watched further than this from its range
 * @ranges: sorted and disjoint
 */
struct sysprof_layout {
	struct rcu_head			rcu;
	const struct sysprof_origin	*origin;
	u32				id;
	unsigned int			nr_slots;
	unsigned int			nr;
	unsigned int			size;
	unsigned long			reach;
	struct sysprof_range		ranges[];
};

/* space.c */
void sysprof_spaces_open(void);
void sysprof_spaces_close(void);
const struct sysprof_layout *sysprof_current_layout(void);
int sysprof_space_learn(struct sysprof_access *access, const struct sysprof_frame *state,
			u32 id, const unsigned long *in_use);

/* build_id.c */
u8 sysprof_read_build_id(struct sysprof_access *access, struct file *file, u8 *id);

/* mapping.c */
struct sysprof_mapping *sysprof_mapping_create(struct sysprof_access *access, unsigned long addr,
					       struct file **file);
bool sysprof_mapping_watch(struct sysprof_mapping *map, struct file *file);
bool sysprof_mapping_same(const struct sysprof_mapping *a, const struct sysprof_mapping *b);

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
 * sysprof_mapping_current - does a mapping still hold what it held?
 * @map: the mapping
 *
 * Writing to a mapped file changes the code without calling any notifier.
 *
 * Context: Under RCU, which outlasts the inode of a mapping that is not stale.
 */
static inline bool sysprof_mapping_current(const struct sysprof_mapping *map)
{
	const struct inode *inode = map->inode;

	if (READ_ONCE(map->stale))
		return false;
	return !inode || (!inode_is_open_for_write(inode) &&
			  inode_get_ctime_nsec(inode) == map->ctime.tv_nsec &&
			  inode_get_ctime_sec(inode) == map->ctime.tv_sec);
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
