// SPDX-License-Identifier: GPL-2.0
/*
 * Describes a sampled task's mappings: what a reader needs to name their code,
 * and where their unwind rules come from.
 */
#include <linux/dcache.h>
#include <linux/file.h>
#include <linux/hugetlb.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "mapping.h"
#include "moved.h"

/* How soon a file that could still be written to is looked at again. */
#define SETTLE_TIME	(HZ / 10)

static const char *file_name(struct file *file, char *buf, u8 *flags)
{
	const struct path *path = file_user_path(file);
	struct name_snapshot last;
	const char *name;

	name = d_absolute_path(path, buf, SYSPROF_PATH_MAX);
	if (name == ERR_PTR(-EINVAL)) {
		/* It is in no namespace: a memfd, or a lazily unmounted file system. */
		name = d_path(path, buf, SYSPROF_PATH_MAX);
	} else if (d_unlinked(path->dentry)) {
		*flags |= SYSPROF_MAPPING_DELETED;
	}
	if (!IS_ERR(name))
		return name;

	*flags |= SYSPROF_MAPPING_CUT;
	take_dentry_name_snapshot(&last, path->dentry);
	strscpy(buf, last.name.name, SYSPROF_PATH_MAX);
	release_dentry_name_snapshot(&last);
	return buf;
}

static const char *special_name(struct vm_area_struct *vma)
{
	if (vma->vm_ops && vma->vm_ops->name)
		return vma->vm_ops->name(vma) ?: "";
	return "";
}

/* Fills in what the VMA has to say, and returns a reference to its file in @file. */
static int read_vma(struct sysprof_access *access, unsigned long addr, struct sysprof_mapping *map,
		    struct file **file, char *name)
{
	struct vm_area_struct *vma;
	int err = -EFAULT;

	if (!sysprof_mmap_read_lock(access))
		return -EBUSY;
	vma = vma_lookup(current->mm, addr);
	if (vma && vma->vm_flags & VM_EXEC) {
		map->start = vma->vm_start;
		map->end = vma->vm_end;
		if (vma->vm_file) {
			*file = get_file(vma->vm_file);
			map->offset = (u64)vma->vm_pgoff << PAGE_SHIFT;
		}
		strscpy(name, vma->vm_file ? "" : special_name(vma), SYSPROF_PATH_MAX);
		err = 0;
	}
	mmap_read_unlock(current->mm);
	return err;
}

/*
 * Sets @map->delta, if @pc is in the object's code. It must hold for all the code
 * in the mapping, as it does unless the file was mapped by other means than a loader.
 */
static bool place_in_object(struct sysprof_mapping *map, const struct sysprof_object *object,
			    unsigned long pc)
{
	const struct sysprof_load *load, *text = NULL, *end = object->loads + object->nr_loads;
	u64 offset = map->offset + (pc - map->start);
	unsigned long delta;

	for (load = object->loads; load < end && !text; load++)
		if (load->exec && sysprof_load_covers(load, offset))
			text = load;
	if (!text)
		return false;

	delta = sysprof_load_address(text, offset) - pc;
	for (load = object->loads; load < end; load++)
		if (load->exec && load->start < map->end + delta &&
		    load->end > map->start + delta &&
		    sysprof_load_offset(load, pc + delta) != offset)
			return false;
	map->delta = delta;
	return true;
}

static void copy_build_id(struct sysprof_mapping *map, const struct sysprof_object *object)
{
	map->build_id_len = object->build_id_len;
	memcpy(map->build_id, object->build_id, sizeof(map->build_id));
}

/* Gives @map its object, if it is a part of an ELF image. Returns 0 or -ENOMEM. */
static int attach_object(struct sysprof_access *access, struct sysprof_mapping *map,
			 struct file *file, const char *name, const struct sysprof_frame *frame)
{
	struct sysprof_object *object;

	if (file && S_ISREG(file_inode(file)->i_mode) && !is_file_hugepages(file))
		object = sysprof_object_of_file(access, file, frame);
	else if (!strcmp(name, "[vdso]"))
		object = sysprof_object_of_vdso(access, map->start, map->end, frame);
	else
		return 0;

	if (IS_ERR(object)) {
		map->unread = true;
		return PTR_ERR(object) == -ENOMEM ? -ENOMEM : 0;
	}
	copy_build_id(map, object);
	if (!file || place_in_object(map, object, frame->pc))
		map->object = object;
	else
		sysprof_object_put(object);
	return 0;
}

/**
 * sysprof_mapping_create - describe the executable mapping that a frame lies in
 * @access: the walk's
 * @frame: the frame
 * @file: set to a reference to the mapped file, if there is one
 *
 * Context: Process. May sleep.
 * Return: The description; ERR_PTR(-EFAULT) if no code is mapped there; or another error.
 */
struct sysprof_mapping *sysprof_mapping_create(struct sysprof_access *access,
					       const struct sysprof_frame *frame,
					       struct file **file)
{
	char *buf __free(kfree) = kmalloc(SYSPROF_PATH_MAX, SYSPROF_GFP);
	struct file *original __free(fput) = NULL;
	struct sysprof_mapping *map, head = {};
	const char *name = buf;
	struct file *named;
	size_t size;
	int err;

	if (!buf)
		return ERR_PTR(-ENOMEM);
	err = read_vma(access, frame->pc, &head, file, buf) ?:
	      attach_object(access, &head, *file, buf, frame);
	if (err)
		return ERR_PTR(err);
	head.uprobes = !strcmp(buf, "[uprobes]");

	if (!head.object && !head.unread && !buf[0])
		original = sysprof_find_original(access, &head, frame);
	if (original) {
		head.moved = true;
		copy_build_id(&head, head.object);
	}
	named = original ?: *file;
	if (named) {
		head.dev = file_user_inode(named)->i_sb->s_dev;
		head.ino = file_user_inode(named)->i_ino;
		name = file_name(named, buf, &head.flags);
	}

	size = strlen(name) + 1;
	head.size = kmalloc_size_roundup(struct_size(map, path, size));
	map = kmalloc(head.size, SYSPROF_GFP);
	if (!map) {
		sysprof_object_put(head.object);
		return ERR_PTR(-ENOMEM);
	}
	*map = head;
	memcpy(map->path, name, size);
	if (map->object)
		map->size += sizeof(*map->object);
	return map;
}

/**
 * sysprof_mapping_free - free a mapping, once no interrupt can be looking at it
 * @map: from sysprof_mapping_create()
 *
 * Context: Process. Does not sleep.
 */
void sysprof_mapping_free(struct sysprof_mapping *map)
{
	sysprof_object_put(map->object);
	kfree_rcu(map, rcu);
}

/**
 * sysprof_mapping_watch - settle where a mapping's rules come from, and if they are cached
 * @map: from sysprof_mapping_create()
 * @file: likewise
 *
 * Context: With the mmap lock held.
 * Return: False if the mapping has changed in the meantime.
 */
bool sysprof_mapping_watch(struct sysprof_mapping *map, struct file *file)
{
	struct vm_area_struct *vma = vma_lookup(current->mm, map->start);
	bool in_file = file && !map->moved;

	if (!vma || vma->vm_start != map->start || vma->vm_end != map->end ||
	    vma->vm_file != file || (in_file && (u64)vma->vm_pgoff << PAGE_SHIFT != map->offset))
		return false;

	map->source = map->object || map->unread ? SYSPROF_SOURCE_PROCESS :
						   SYSPROF_SOURCE_GENERATED;
	/* Nothing gives notice of a write to writable memory. */
	if (!map->object || vma->vm_flags & VM_WRITE)
		return true;

	if (in_file) {
		if (!map->object->key) {
			map->expires = (jiffies + SETTLE_TIME) | 1;
			return true;
		}
		map->inode = file_inode(file);
		if (!vma->anon_vma) {
			map->source = SYSPROF_SOURCE_FILE;
			map->key = map->object->key;
			return true;
		}
	}
	/* The process has changed or copied this code, and another may write to a shared copy. */
	if (!(vma->vm_flags & VM_SHARED))
		map->key = sysprof_new_key();
	return true;
}

/**
 * sysprof_mapping_same - would two mappings be announced alike?
 * @a: one
 * @b: the other
 */
bool sysprof_mapping_same(const struct sysprof_mapping *a, const struct sysprof_mapping *b)
{
	return a->start == b->start && a->end == b->end && a->offset == b->offset &&
	       a->dev == b->dev && a->ino == b->ino &&
	       !memcmp(a->build_id, b->build_id, sizeof(a->build_id)) &&
	       !strcmp(a->path, b->path);
}
