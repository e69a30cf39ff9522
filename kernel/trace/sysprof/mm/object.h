/* SPDX-License-Identifier: GPL-2.0 */
/* Code objects: what is known of one version of one file, for all who map it. */
#ifndef _SYSPROF_OBJECT_H
#define _SYSPROF_OBJECT_H

#include <linux/buildid.h>
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/refcount.h>
#include <linux/sysprof_unwind.h>

#include "access.h"

/* Where there are frame pointers, the rule finder is optional. */
#define SYSPROF_HAVE_FINDER	(!SYSPROF_FRAME_POINTER || IS_ENABLED(CONFIG_SYSPROF_EH_FRAME))

/* Linkers make four or five, and each tool that rewrites a file adds one or two. */
#define SYSPROF_MAX_LOADS	12

/**
 * struct sysprof_version - the contents of a file, while nobody can write to it
 * @inode_id: its inode's number in this boot, which no later inode gets
 * @ctime: its last change
 * @size: its size
 */
struct sysprof_version {
	u64			inode_id;
	struct timespec64	ctime;
	loff_t			size;
};

/**
 * struct sysprof_load - a part of a file that is loaded, in whole pages
 * @start: the address of its first byte, in the object's own address space
 * @end: the address after its last byte
 * @offset: the place of @start in the file
 * @exec: it holds code
 */
struct sysprof_load {
	unsigned long	start;
	unsigned long	end;
	u64		offset;
	bool		exec;
};

struct sysprof_index;

/**
 * struct sysprof_object - one version of one file
 * @node: in the table of objects, while new mappings may share it
 * @lru: in that table's order of last use
 * @rcu: for freeing
 * @users: the mappings, the searches under way, and the table
 * @version: which
 * @key: its rules' key in the cache; 0 if the file may change unnoticed
 * @image: the address of its ELF header
 * @index: memory that @tables point into, or NULL
 * @tables: the rule finder's notes
 * @word: as in &struct sysprof_frame; the same bytes are other code to another ABI
 * @abi: likewise
 * @build_id_len: the bytes used in @build_id
 * @build_id: the file's build ID
 * @nr_loads: the length of @loads; 0 if this is no ELF file
 * @loads: where its parts are
 *
 * The addresses are those that the file was linked for, plus a constant, and have
 * nothing to do with where any process has it. All from @version on is read-only.
 * An object holds no reference to its file, so it keeps no file system busy.
 */
struct sysprof_object {
	struct hlist_node	node;
	struct list_head	lru;
	struct rcu_head		rcu;
	refcount_t		users;
	struct sysprof_version	version;
	unsigned long		key;
	unsigned long		image;
	struct sysprof_index	*index;
	struct sysprof_tables	tables;
	u8			word;
	u8			abi;
	u8			build_id_len;
	u8			build_id[BUILD_ID_SIZE_MAX];
	u8			nr_loads;
	struct sysprof_load	loads[SYSPROF_MAX_LOADS];
};

/* Woken whenever sysprof_objects_made() has grown. */
extern struct wait_queue_head sysprof_new_objects;

unsigned int sysprof_objects_made(void);
void sysprof_objects_open(void);
void sysprof_objects_close(void);
unsigned long sysprof_new_key(void);
struct sysprof_object *sysprof_object_of_file(struct sysprof_access *access, struct file *file,
					      const struct sysprof_frame *frame);
struct sysprof_object *sysprof_object_of_vdso(struct sysprof_access *access, unsigned long start,
					      unsigned long end, const struct sysprof_frame *frame);
void sysprof_object_put(struct sysprof_object *object);

/* Has nobody the means to write to the file? A memfd is not counted as open. */
static inline bool sysprof_file_is_shut(const struct inode *inode)
{
	return !inode_is_open_for_write(inode) && !mapping_writably_mapped(inode->i_mapping);
}

/* Does the inode that @version was read from still have those contents? */
static inline bool sysprof_file_unchanged(const struct sysprof_version *version,
					  const struct inode *inode)
{
	struct timespec64 ctime = inode_get_ctime(inode);

	return sysprof_file_is_shut(inode) && timespec64_equal(&ctime, &version->ctime) &&
	       i_size_read(inode) == version->size;
}

/* The part whose pages hold @addr, or NULL. */
static inline const struct sysprof_load *sysprof_load_at(const struct sysprof_object *object,
							 unsigned long addr)
{
	const struct sysprof_load *load;

	for (load = object->loads; load < object->loads + object->nr_loads; load++)
		if (addr >= (load->start & PAGE_MASK) && addr < PAGE_ALIGN(load->end))
			return load;
	return NULL;
}

/* The place in the file that an address has, if it is loaded as @load is. */
static inline u64 sysprof_load_offset(const struct sysprof_load *load, unsigned long addr)
{
	return load->offset + addr - load->start;
}

/* The reverse. */
static inline unsigned long sysprof_load_address(const struct sysprof_load *load, u64 offset)
{
	return load->start + (offset - load->offset);
}

/* Do the pages of @load hold that place in the file? */
static inline bool sysprof_load_covers(const struct sysprof_load *load, u64 offset)
{
	return offset >= sysprof_load_offset(load, load->start & PAGE_MASK) &&
	       offset < sysprof_load_offset(load, PAGE_ALIGN(load->end));
}

#endif /* _SYSPROF_OBJECT_H */
