/* SPDX-License-Identifier: GPL-2.0 */
/* What a rule finder reads: a file in the page cache, or the current process's memory. */
#ifndef _SYSPROF_READER_H
#define _SYSPROF_READER_H

#include "mapping.h"

/**
 * struct sysprof_reader - one search's view of some code
 * @code: for the rule finder; the caller sets its budget
 * @tables: likewise
 * @object: whose addresses @code has; NULL if they are the process's own
 * @access: the means to bring pages in; NULL where nothing may sleep
 * @inode: the file to read; NULL to read the process
 * @file: a reference to it, if there is @access
 * @folio: a reference to the part that was read last, or NULL
 * @bytes: the page of it that is mapped
 * @first: the address of that page's first byte in @code
 * @filled: how many of its bytes lie in the file; 0 without @folio
 * @delta: an address of @code less the process's
 * @failed: something could not be read that may be readable later
 * @versioned: what is read is worthless unless @inode still has @object's version
 */
struct sysprof_reader {
	struct sysprof_code		code;
	const struct sysprof_tables	*tables;
	const struct sysprof_object	*object;
	struct sysprof_access		*access;
	struct inode			*inode;
	struct file			*file;
	struct folio			*folio;
	const void			*bytes;
	unsigned long			first;
	unsigned long			filled;
	unsigned long			delta;
	bool				failed;
	bool				versioned;
};

void sysprof_reader_init(struct sysprof_reader *reader, const struct sysprof_object *object,
			 struct file *file, struct sysprof_access *access);
bool sysprof_reader_open(struct sysprof_reader *reader, const struct sysprof_mapping *map,
			 const struct sysprof_frame *frame, struct sysprof_access *access);
bool sysprof_reader_close(struct sysprof_reader *reader);

#endif /* _SYSPROF_READER_H */
