// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the file that a mapping of code is a copy of.
 *
 * To get huge pages, some programs copy their text to anonymous memory or to
 * hugetlbfs, and map that where the text was. The rest of the file stays mapped
 * around it, and shows which part of which file belongs at those addresses.
 */
#include <linux/file.h>
#include <linux/hugetlb.h>
#include <linux/mm.h>

#include "moved.h"

/* The copy may be made of several mappings. */
#define MAX_DISTANCE	4
/* A copy must equal the file in this many places, spread evenly over it. */
#define NR_PROBES	8
#define PROBE_SIZE	64UL

struct neighbour {
	struct file	*file;
	unsigned long	start;
	u64		offset;
};

static bool is_file_segment(const struct vm_area_struct *vma, const struct file *own)
{
	struct file *file = vma->vm_file;

	return file && file != own && S_ISREG(file_inode(file)->i_mode) &&
	       !is_file_hugepages(file) && (vma->vm_flags & (VM_READ | VM_SHARED)) == VM_READ;
}

/* More of the copy, or the gap that a loader leaves between two segments. */
static bool may_lie_between(struct vm_area_struct *vma)
{
	return vma->vm_flags & VM_EXEC || !vma_is_accessible(vma);
}

/* Takes a reference to the nearest file that is mapped below or above @addr. */
static bool find_neighbour(struct sysprof_access *access, unsigned long addr, bool above,
			   struct neighbour *found)
{
	VMA_ITERATOR(vmi, current->mm, addr);
	struct vm_area_struct *vma;
	const struct file *own;
	unsigned int i;

	found->file = NULL;
	if (!sysprof_mmap_read_lock(access))
		return false;
	vma = vma_next(&vmi);
	own = vma ? vma->vm_file : NULL;
	for (i = 0; i < MAX_DISTANCE && vma && may_lie_between(vma) && !found->file; i++) {
		vma = above ? vma_next(&vmi) : vma_prev(&vmi);
		if (vma && is_file_segment(vma, own))
			*found = (struct neighbour){
				get_file(vma->vm_file), vma->vm_start,
				(u64)vma->vm_pgoff << PAGE_SHIFT
			};
	}
	mmap_read_unlock(current->mm);
	return found->file;
}

/* Does @map hold what @text of @file holds, if @delta leads from the one to the other? */
static bool is_copy(struct sysprof_access *access, const struct sysprof_mapping *map,
		    struct file *file, const struct sysprof_load *text, unsigned long delta)
{
	unsigned long addr = max(map->start + delta, text->start);
	unsigned long end = min(map->end + delta, text->end);
	unsigned long stride = max((end - addr) / NR_PROBES, PROBE_SIZE);
	u8 theirs[PROBE_SIZE], ours[PROBE_SIZE];
	unsigned int i;

	for (i = 0; i < NR_PROBES && addr < end; i++, addr += stride) {
		size_t len = min(end - addr, PROBE_SIZE);

		if (sysprof_read_file(access, file, sysprof_load_offset(text, addr), theirs, len) ||
		    !sysprof_read_memory(access, addr - delta, ours, len) ||
		    memcmp(ours, theirs, len))
			return false;
	}
	return i;
}

/* Two segments can share a page of the file, so the neighbour could be either. */
static bool place_beside(struct sysprof_access *access, struct sysprof_mapping *map,
			 const struct sysprof_object *object, const struct neighbour *neighbour,
			 unsigned long pc)
{
	const struct sysprof_load *load, *text;

	for (load = object->loads; load < object->loads + object->nr_loads; load++) {
		unsigned long delta = sysprof_load_address(load, neighbour->offset) -
				      neighbour->start;

		if (!sysprof_load_covers(load, neighbour->offset))
			continue;
		text = sysprof_load_at(object, pc + delta);
		if (!text || !text->exec ||
		    pc - map->start > sysprof_load_offset(text, pc + delta) ||
		    !is_copy(access, map, neighbour->file, text, delta))
			continue;
		map->delta = delta;
		map->offset = sysprof_load_offset(text, pc + delta) - (pc - map->start);
		return true;
	}
	return false;
}

static struct file *try_neighbour(struct sysprof_access *access, struct sysprof_mapping *map,
				  const struct sysprof_frame *frame, bool above)
{
	struct sysprof_object *object;
	struct neighbour neighbour;

	if (!find_neighbour(access, map->start, above, &neighbour))
		return NULL;
	object = sysprof_object_of_file(access, neighbour.file, frame);
	if (!IS_ERR(object)) {
		if (place_beside(access, map, object, &neighbour, frame->pc)) {
			map->object = object;
			return neighbour.file;
		}
		sysprof_object_put(object);
	}
	fput(neighbour.file);
	return NULL;
}

/**
 * sysprof_find_original - find the file whose code a mapping is a copy of
 * @access: the walk's
 * @map: a mapping with no object; gets the file's, with its delta and its offset
 * @frame: the frame that lies in it
 *
 * Context: Process. May sleep.
 * Return: A reference to the file, or NULL.
 */
struct file *sysprof_find_original(struct sysprof_access *access, struct sysprof_mapping *map,
				   const struct sysprof_frame *frame)
{
	return try_neighbour(access, map, frame, false) ?: try_neighbour(access, map, frame, true);
}
