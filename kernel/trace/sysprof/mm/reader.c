// SPDX-License-Identifier: GPL-2.0
/*
 * Serves a rule finder's reads.
 *
 * Code that is as its file has it is read from the page cache, laid out as a loader
 * would lay it out. Other code is read from the process. In an interrupt, either
 * gives only what is in memory already.
 */
#include <linux/file.h>
#include <linux/highmem.h>
#include <linux/mm.h>
#include <linux/pagemap.h>

#include "reader.h"

static struct sysprof_reader *to_reader(struct sysprof_code *code)
{
	return container_of(code, struct sysprof_reader, code);
}

static int read_process(struct sysprof_code *code, unsigned long addr, void *buf, size_t len)
{
	struct sysprof_reader *reader = to_reader(code);

	/* A search can be long, and reads all the way. */
	if (reader->access)
		cond_resched();
	if (sysprof_read_memory(reader->access, addr - reader->delta, buf, len))
		return 0;
	reader->failed = true;
	return -EFAULT;
}

static int read_file(struct sysprof_code *code, u64 offset, void *buf, size_t len)
{
	struct sysprof_reader *reader = to_reader(code);
	int err = sysprof_read_file(reader->access, reader->file, offset, buf, len);

	reader->failed |= err == -EIO;
	return err;
}

static void drop_page(struct sysprof_reader *reader)
{
	if (!reader->folio)
		return;
	kunmap_local(reader->bytes);
	folio_put(reader->folio);
	reader->folio = NULL;
	reader->filled = 0;
}

/* Keeps the page at @addr at hand, which is at @offset in the file, if it is in memory. */
static bool hold_page(struct sysprof_reader *reader, unsigned long addr, u64 offset)
{
	drop_page(reader);
	if (reader->access)
		cond_resched();
	reader->folio = sysprof_cached_folio(reader->inode->i_mapping, offset >> PAGE_SHIFT);
	if (!reader->folio)
		return false;
	reader->bytes = kmap_local_folio(reader->folio, offset_in_folio(reader->folio, offset));
	reader->first = addr;
	reader->filled = min_t(u64, reader->object->version.size - offset, PAGE_SIZE);
	return true;
}

/* @len bytes at @addr lie in one page. As in a mapping, those past the file's end are 0. */
static bool read_in_page(struct sysprof_reader *reader, unsigned long addr, void *buf, size_t len)
{
	const struct sysprof_load *load = sysprof_load_at(reader->object, addr);
	u64 size = reader->object->version.size, offset, page;

	if (!load)
		return false;
	offset = sysprof_load_offset(load, addr);
	page = offset - offset_in_page(addr);
	if (page >= size)
		return false;
	if (unlikely(offset + len > size)) {
		memset(buf, 0, len);
		len = size - min(offset, size);
	}
	if (likely(hold_page(reader, addr & PAGE_MASK, page))) {
		memcpy(buf, reader->bytes + offset_in_page(addr), len);
		return true;
	}
	if (reader->access)
		return !len || !read_file(&reader->code, offset, buf, len);
	reader->failed = true;
	return false;
}

static noinline int read_pages(struct sysprof_reader *reader, unsigned long addr, void *buf,
			       size_t len)
{
	while (len) {
		size_t part = min_t(size_t, len, PAGE_SIZE - offset_in_page(addr));

		/* Compilers copy a length that they know to be small by the byte. */
		OPTIMIZER_HIDE_VAR(part);
		if (!read_in_page(reader, addr, buf, part))
			return -EFAULT;
		addr += part;
		buf += part;
		len -= part;
	}
	return 0;
}

static int read_object(struct sysprof_code *code, unsigned long addr, void *buf, size_t len)
{
	struct sysprof_reader *reader = to_reader(code);
	unsigned long at = addr - reader->first;

	if (unlikely(at >= reader->filled || len > reader->filled - at))
		return read_pages(reader, addr, buf, len);
	memcpy(buf, reader->bytes + at, len);
	return 0;
}

static void use_file(struct sysprof_reader *reader, struct file *file)
{
	reader->file = get_file(file);
	reader->inode = file_inode(file);
	reader->code.read = read_object;
}

/**
 * sysprof_reader_init - prepare to read the headers and tables of a new object
 * @reader: the reader, to be closed
 * @object: the object
 * @file: its file; NULL if it is in the current process's memory
 * @access: the walk's
 *
 * Context: Process.
 */
void sysprof_reader_init(struct sysprof_reader *reader, const struct sysprof_object *object,
			 struct file *file, struct sysprof_access *access)
{
	*reader = (struct sysprof_reader){
		.code = {
			.read		= read_process,
			.read_file	= file ? read_file : NULL,
			.word		= object->word,
			.abi		= object->abi,
			.may_sleep	= true,
		},
		.object	= object,
		.access	= access,
	};
	if (file)
		use_file(reader, file);
}

/* A search that sleeps outlives the mapping's hold on the file, so it needs its own. */
static bool use_mapped_file(struct sysprof_reader *reader, const struct sysprof_mapping *map,
			    unsigned long pc)
{
	struct vm_area_struct *vma;

	if (!sysprof_mmap_read_lock(reader->access))
		return false;
	vma = vma_lookup(current->mm, pc);
	if (vma && vma->vm_file && file_inode(vma->vm_file) == map->inode)
		use_file(reader, vma->vm_file);
	mmap_read_unlock(current->mm);
	return reader->file;
}

/**
 * sysprof_reader_open - prepare to find a frame's rule
 * @reader: the reader, to be closed whatever this returns
 * @map: the mapping that holds @frame->pc
 * @frame: the frame
 * @access: the means to bring pages in; NULL where nothing may sleep
 *
 * Context: Process if there is @access, and then it may sleep. Otherwise under RCU.
 * Return: False if there is nothing to read.
 */
bool sysprof_reader_open(struct sysprof_reader *reader, const struct sysprof_mapping *map,
			 const struct sysprof_frame *frame, struct sysprof_access *access)
{
	static const struct sysprof_tables no_tables;
	const struct sysprof_object *object = map->object;
	const struct sysprof_load *load;

	*reader = (struct sysprof_reader){
		.code = {
			.read		= read_process,
			.start		= map->start,
			.end		= map->end,
			.word		= frame->word,
			.abi		= frame->abi,
			.may_sleep	= access,
		},
		.tables	= &no_tables,
		.object	= object,
		.access	= access,
		.delta	= map->delta,
	};
	if (!object)
		return !map->unread;

	/* Nothing of the process goes into a search, since others may get its result. */
	load = sysprof_load_at(object, frame->pc + map->delta);
	if (!load)
		return false;
	reader->code.start = load->start & PAGE_MASK;
	reader->code.end = PAGE_ALIGN(load->end);
	reader->code.image = object->image;
	reader->code.word = object->word;
	reader->code.abi = object->abi;
	reader->tables = &object->tables;
	if (map->source != SYSPROF_SOURCE_FILE)
		return true;

	reader->versioned = true;
	if (access)
		return use_mapped_file(reader, map, frame->pc);
	/* Dropping the last reference to a folio takes locks that sleep there. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		return false;
	reader->inode = map->inode;
	reader->code.read = read_object;
	return true;
}

/**
 * sysprof_reader_close - let go of what a reader holds
 * @reader: the reader
 *
 * Return: False if the reads did not all give what was wanted, so that what was
 * made of them must not be kept.
 */
bool sysprof_reader_close(struct sysprof_reader *reader)
{
	bool good = !reader->failed;

	if (reader->versioned) {
		/* A writer opens the file, and sets its ctime, before it changes a byte. */
		smp_rmb();
		good &= reader->inode && sysprof_file_unchanged(&reader->object->version,
								reader->inode);
	}
	drop_page(reader);
	if (reader->file)
		fput(reader->file);
	return good;
}
