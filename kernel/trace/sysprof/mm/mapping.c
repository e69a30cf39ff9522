// SPDX-License-Identifier: GPL-2.0
/*
 * Describes a sampled task's mappings: what a reader needs to name their
 * code, and which memory their unwind rules may be trusted to stay true to.
 */
#include <linux/dcache.h>
#include <linux/file.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "space.h"

/* No linker spreads the read-only part of a file over more mappings. */
#define MAX_SEGMENTS	8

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

static bool is_segment_of(const struct vm_area_struct *vma, const struct file *file)
{
	return vma && vma->vm_file == file && !(vma->vm_flags & (VM_WRITE | VM_SHARED));
}

/* Only the page cache is the same tomorrow; see sysprof_mapping_current(). */
static bool is_pristine(const struct vm_area_struct *vma, const struct file *file)
{
	return is_segment_of(vma, file) && !vma->anon_vma;
}

static unsigned long find_image(struct vm_area_struct *vma)
{
	VMA_ITERATOR(vmi, vma->vm_mm, vma->vm_start);
	struct file *file = vma->vm_file;
	unsigned long image = 0;
	unsigned int i;

	if (!file)
		return strcmp(special_name(vma), "[vdso]") ? 0 : vma->vm_start;

	/* Several segments may begin in the file's first page: take the lowest. */
	for (i = 0; i < MAX_SEGMENTS; i++) {
		if (!vma->vm_pgoff)
			image = vma->vm_start;
		vma = vma_prev(&vmi);
		if (!is_segment_of(vma, file))
			break;
	}
	return image;
}

/**
 * sysprof_mapping_create - describe the executable mapping at an address
 * @access: the walk's
 * @addr: the address
 * @file: set to a reference to the mapped file, if there is one
 *
 * Context: Process. May sleep.
 * Return: The description, to kfree(); ERR_PTR(-EFAULT) if no code is mapped
 * there; or another error.
 */
struct sysprof_mapping *sysprof_mapping_create(struct sysprof_access *access, unsigned long addr,
					       struct file **file)
{
	char *buf __free(kfree) = kmalloc(SYSPROF_PATH_MAX, SYSPROF_GFP);
	struct mm_struct *mm = current->mm;
	struct sysprof_mapping *map, head = {};
	struct vm_area_struct *vma;
	const char *name = buf;
	size_t size;

	if (!buf)
		return ERR_PTR(-ENOMEM);
	if (!sysprof_mmap_read_lock(access))
		return ERR_PTR(-EBUSY);
	vma = vma_lookup(mm, addr);
	if (!vma || !(vma->vm_flags & VM_EXEC)) {
		mmap_read_unlock(mm);
		return ERR_PTR(-EFAULT);
	}
	head.start = vma->vm_start;
	head.end = vma->vm_end;
	head.image = find_image(vma);
	if (vma->vm_file) {
		*file = get_file(vma->vm_file);
		head.offset = (u64)vma->vm_pgoff << PAGE_SHIFT;
	} else {
		strscpy(buf, special_name(vma), SYSPROF_PATH_MAX);
		head.uprobes = !strcmp(buf, "[uprobes]");
	}
	mmap_read_unlock(mm);

	if (*file) {
		const struct inode *inode = file_user_inode(*file);

		head.dev = inode->i_sb->s_dev;
		head.ino = inode->i_ino;
		name = file_name(*file, buf, &head.flags);
		head.build_id_len = sysprof_read_build_id(access, *file, head.build_id);
	}

	size = strlen(name) + 1;
	head.size = kmalloc_size_roundup(struct_size(map, path, size));
	map = kmalloc(head.size, SYSPROF_GFP);
	if (!map)
		return ERR_PTR(-ENOMEM);
	*map = head;
	memcpy(map->path, name, size);
	return map;
}

/* Unwind tables lie in the read-only segments around the code. */
static void watch_segments(struct sysprof_mapping *map, struct file *file)
{
	VMA_ITERATOR(vmi, current->mm, map->start);
	struct vm_area_struct *vma;
	unsigned int i;

	for (i = 0; i < MAX_SEGMENTS && is_pristine(vma = vma_prev(&vmi), file); i++)
		map->watch_start = vma->vm_start;

	vma_iter_set(&vmi, map->end);
	for (i = 0; i < MAX_SEGMENTS && is_pristine(vma = vma_next(&vmi), file); i++)
		map->watch_end = vma->vm_end;
}

/* A second write within one clock tick would leave the same ctime. */
static bool file_at_rest(struct inode *inode, const struct timespec64 *ctime)
{
	struct timespec64 now = current_time(inode);

	return !inode_is_open_for_write(inode) && !timespec64_equal(ctime, &now);
}

/**
 * sysprof_mapping_watch - settle whether a mapping's rules may be cached
 * @map: from sysprof_mapping_create()
 * @file: likewise
 *
 * Context: With the mmap lock held.
 * Return: False if the mapping has changed in the meantime.
 */
bool sysprof_mapping_watch(struct sysprof_mapping *map, struct file *file)
{
	static atomic64_t last_key;
	struct vm_area_struct *vma = vma_lookup(current->mm, map->start);

	if (!vma || vma->vm_start != map->start || vma->vm_end != map->end ||
	    vma->vm_file != file || (file && (u64)vma->vm_pgoff << PAGE_SHIFT != map->offset))
		return false;

	map->watch_start = map->start;
	map->watch_end = map->end;
	if (!is_pristine(vma, file) || (!file && !map->image))
		return true;

	if (file) {
		map->ctime = inode_get_ctime(file_inode(file));
		if (!file_at_rest(file_inode(file), &map->ctime))
			return true;
		map->inode = file_inode(file);
		watch_segments(map, file);
	}
	/* The rule cache has a use for the lowest bit. */
	map->key = atomic64_add_return(2, &last_key);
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
