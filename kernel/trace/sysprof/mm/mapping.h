/* SPDX-License-Identifier: GPL-2.0 */
/* One executable mapping of a sampled task. */
#ifndef _SYSPROF_MAPPING_H
#define _SYSPROF_MAPPING_H

#include <linux/jiffies.h>

#include "object.h"

/* The values appear in traces. */
#define SYSPROF_MAPPING_DELETED	BIT(0)
#define SYSPROF_MAPPING_CUT	BIT(1)

/**
 * enum sysprof_source - where a mapping's unwind rules come from
 * @SYSPROF_SOURCE_FILE: the page cache. All who map the file share them.
 * @SYSPROF_SOURCE_PROCESS: the process's own copy of an ELF image, which it may have
 *	changed. They are this mapping's alone.
 * @SYSPROF_SOURCE_GENERATED: code that is no part of an ELF image, as a JIT's is.
 *	They are the address space's, and each use checks the code.
 */
enum sysprof_source {
	SYSPROF_SOURCE_FILE,
	SYSPROF_SOURCE_PROCESS,
	SYSPROF_SOURCE_GENERATED,
};

/**
 * struct sysprof_mapping - an executable mapping, as it was when looked at
 * @start: its first address
 * @end: the address after its last
 * @stale: it has changed or gone since
 * @unread: its headers could not be read, so it is not known what it is
 * @uprobes: it is the page in which uprobes has its trampoline, and steps instructions
 * @moved: it is a copy of a part of the file that it is named for
 * @source: an &enum sysprof_source
 * @size: the bytes that this takes, with @object
 * @key: its rules' key in the cache; 0 if they are not cached
 * @delta: an address of @object, less the process's address of the same byte
 * @object: a reference to the ELF image that it is a part of, or NULL
 * @inode: the file, if @key depends on it; valid while not @stale
 * @expires: when to look at it again, in jiffies; or 0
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
	bool			moved;
	u8			source;
	u16			size;
	unsigned long		key;
	unsigned long		delta;
	struct sysprof_object	*object;
	struct inode		*inode;
	unsigned long		expires;
	struct rcu_head		rcu;
	u64			offset;
	u64			ino;
	dev_t			dev;
	u8			flags;
	u8			build_id_len;
	u8			build_id[BUILD_ID_SIZE_MAX];
	char			path[];
};

struct sysprof_mapping *sysprof_mapping_create(struct sysprof_access *access,
					       const struct sysprof_frame *frame,
					       struct file **file);
void sysprof_mapping_free(struct sysprof_mapping *map);
bool sysprof_mapping_watch(struct sysprof_mapping *map, struct file *file);
bool sysprof_mapping_same(const struct sysprof_mapping *a, const struct sysprof_mapping *b);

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
	if (!inode)
		return !map->expires || time_before(jiffies, map->expires);
	return !inode_is_open_for_write(inode) &&
	       inode_get_ctime_nsec(inode) == map->object->version.ctime.tv_nsec &&
	       inode_get_ctime_sec(inode) == map->object->version.ctime.tv_sec;
}

#endif /* _SYSPROF_MAPPING_H */
