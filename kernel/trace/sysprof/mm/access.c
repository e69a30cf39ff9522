// SPDX-License-Identifier: GPL-2.0
/*
 * Brings in the pages that a deferred walk needs.
 *
 * A file system can stall for ever. A live task may wait for one, since it can
 * be killed. A dying task cannot, and the worker serves everyone, so these two
 * take only what is in the page cache. For the rest they start a read in the
 * background, and try again later.
 *
 * All of this is for process context, and may sleep, unless it says otherwise.
 */
#include <linux/file.h>
#include <linux/hash.h>
#include <linux/highmem.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/pagemap.h>
#include <linux/userfaultfd_k.h>
#include <linux/workqueue.h>

#include "access.h"

#define FETCH_BITS	6
/* Unwind tables are searched, so one miss is followed by others nearby. */
#define FETCH_PAGES	16

/* A file system has one read under way at most, so one that stalls holds up one thread. */
static struct fetch {
	struct work_struct	work;
	struct file		*file;
	pgoff_t			index;
} fetches[1 << FETCH_BITS];

static void fetch_work(struct work_struct *work)
{
	struct fetch *fetch = container_of(work, struct fetch, work);
	struct file *file = fetch->file;
	struct file_ra_state window = {};
	struct folio *folio;

	/* The file's own window belongs to the program's reads. */
	file_ra_state_init(&window, file->f_mapping);
	page_cache_sync_readahead(file->f_mapping, &window, file,
				  round_down(fetch->index, FETCH_PAGES), FETCH_PAGES);
	folio = read_mapping_folio(file->f_mapping, fetch->index, file);
	if (!IS_ERR(folio))
		folio_put(folio);
	/* The slot may be taken again from here on. */
	smp_store_release(&fetch->file, NULL);
	fput(file);
	module_put(THIS_MODULE);
}

static void start_fetch(struct sysprof_access *access, struct file *file, pgoff_t index)
{
	struct fetch *fetch = &fetches[hash_ptr(file_inode(file)->i_sb, FETCH_BITS)];

	access->blocked = true;
	if (cmpxchg(&fetch->file, NULL, file))
		return;
	/* The read may stall for ever, and unloading must not wait for it. */
	__module_get(THIS_MODULE);
	get_file(file);
	fetch->index = index;
	INIT_WORK(&fetch->work, fetch_work);
	queue_work(system_unbound_wq, &fetch->work);
}

/* Files that are never read from anywhere, such as those of tmpfs, cannot stall. */
static bool may_stall(const struct file *file)
{
	return file->f_mapping->a_ops->read_folio;
}

/**
 * sysprof_cached_folio - find a part of a file that is in memory
 * @pages: the file's page cache
 * @index: the page
 *
 * Context: Any.
 * Return: A reference, or NULL.
 */
struct folio *sysprof_cached_folio(struct address_space *pages, pgoff_t index)
{
	struct folio *folio = filemap_get_folio(pages, index);

	if (IS_ERR(folio))
		return NULL;
	if (folio_test_uptodate(folio))
		return folio;
	folio_put(folio);
	return NULL;
}

/**
 * sysprof_mmap_read_lock - take the address space's lock for reading
 * @access: the walk's
 *
 * Return: False if it is not held.
 */
bool sysprof_mmap_read_lock(struct sysprof_access *access)
{
	struct mm_struct *mm = current->mm;
	bool held = access->may_wait ? !mmap_read_lock_killable(mm) : mmap_read_trylock(mm);

	access->blocked |= !held;
	return held;
}

/**
 * sysprof_mmap_write_lock - take the address space's lock for writing
 * @access: the walk's
 *
 * There is no trylock for this, and the semaphore's own would leave out the count that
 * the VMAs' locks depend on. So a walk that may not wait only looks first, and does wait
 * if another task takes the lock in that instant.
 *
 * Return: False if it is not held.
 */
bool sysprof_mmap_write_lock(struct sysprof_access *access)
{
	struct mm_struct *mm = current->mm;
	bool held = (access->may_wait || !rwsem_is_locked(&mm->mmap_lock)) &&
		    !mmap_write_lock_killable(mm);

	access->blocked |= !held;
	return held;
}

static bool fault_in_nowait(struct sysprof_access *access, struct vm_area_struct *vma,
			    unsigned long addr)
{
	pgoff_t index = vma->vm_pgoff + ((addr - vma->vm_start) >> PAGE_SHIFT);
	struct file *file = vma->vm_file;
	struct folio *folio = NULL;
	vm_fault_t result;

	if (file && may_stall(file)) {
		if ((loff_t)index << PAGE_SHIFT >= i_size_read(file_inode(file)))
			return false;
		folio = sysprof_cached_folio(file->f_mapping, index);
		if (!folio) {
			start_fetch(access, file, index);
			return false;
		}
		/* The fault would read ahead from here, and some file systems wait for that. */
		folio_clear_readahead(folio);
	}
	result = handle_mm_fault(vma, addr, FAULT_FLAG_ALLOW_RETRY | FAULT_FLAG_RETRY_NOWAIT, NULL);
	if (folio)
		folio_put(folio);
	if (result & VM_FAULT_RETRY)
		access->blocked = true;
	return !(result & (VM_FAULT_ERROR | VM_FAULT_RETRY));
}

/**
 * sysprof_fault_in - make a page of the sampled task readable
 * @access: the walk's
 * @addr: an address in it
 *
 * A walk may be handed any address. Unlike a plain access, this grows no stack,
 * touches no device, and never waits for a userfaultfd handler, which could be
 * this very thread.
 *
 * Return: True if a read is now worth trying.
 */
bool sysprof_fault_in(struct sysprof_access *access, unsigned long addr)
{
	struct mm_struct *mm = current->mm;
	struct vm_area_struct *vma;
	bool unlocked = false, ok;

	if (!sysprof_mmap_read_lock(access))
		return false;
	vma = vma_lookup(mm, addr);
	ok = vma && vma->vm_flags & VM_READ && !(vma->vm_flags & (VM_IO | VM_PFNMAP)) &&
	     !userfaultfd_armed(vma);
	if (ok && !access->may_wait) {
		ok = fault_in_nowait(access, vma, addr);
	} else if (ok) {
		ok = !fixup_user_fault(mm, addr, 0, &unlocked);
		access->blocked |= !ok && fatal_signal_pending(current);
	}
	mmap_read_unlock(mm);
	return ok;
}

/**
 * sysprof_read_memory - copy from the sampled task's memory
 * @access: the walk's; or NULL, to read only what is present, in any context
 * @addr: where
 * @buf: the result
 * @len: how many bytes
 *
 * Return: False if they could not all be read.
 */
bool sysprof_read_memory(struct sysprof_access *access, unsigned long addr, void *buf, size_t len)
{
	const void __user *from = (const void __user *)addr;
	unsigned long page;

	if (!copy_from_user_nofault(buf, from, len))
		return true;
	if (!access || !access_ok(from, len))
		return false;
	for (page = addr & PAGE_MASK; page < addr + len; page += PAGE_SIZE)
		if (!sysprof_fault_in(access, page))
			return false;
	return !copy_from_user_nofault(buf, from, len);
}

/* Reading a device could have effects, and kernel_read() warns of the rest. */
static bool may_read(const struct file *file)
{
	return S_ISREG(file_inode(file)->i_mode) && file->f_mode & FMODE_READ &&
	       file->f_op->read_iter && !file->f_op->read;
}

/* @len bytes at @pos lie in one page. */
static int read_in_page(struct sysprof_access *access, struct file *file, loff_t pos, void *buf,
			size_t len)
{
	struct folio *folio = sysprof_cached_folio(file->f_mapping, pos >> PAGE_SHIFT);

	if (folio) {
		memcpy_from_folio(buf, folio, offset_in_folio(folio, pos), len);
		folio_put(folio);
		return 0;
	}
	if (!access->may_wait && may_stall(file)) {
		start_fetch(access, file, pos >> PAGE_SHIFT);
		return -EIO;
	}
	if (kernel_read(file, buf, len, &pos) == len)
		return 0;
	access->blocked |= fatal_signal_pending(current);
	return -EIO;
}

/**
 * sysprof_read_file - read from a file that the sampled task has mapped
 * @access: the walk's
 * @file: the file
 * @offset: where
 * @buf: the result
 * @len: how many bytes
 *
 * Return: 0; -ENODATA if the file has no such bytes; or -EIO, which may pass.
 */
int sysprof_read_file(struct sysprof_access *access, struct file *file, u64 offset, void *buf,
		      size_t len)
{
	u64 size = i_size_read(file_inode(file));

	if (!may_read(file) || offset > size || len > size - offset)
		return -ENODATA;
	while (len) {
		size_t part = min_t(size_t, len, PAGE_SIZE - offset_in_page(offset));
		int err = read_in_page(access, file, offset, buf, part);

		if (err)
			return err;
		offset += part;
		buf += part;
		len -= part;
	}
	return 0;
}
