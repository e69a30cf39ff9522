/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How many pages a trace.dat says that it has. libtracecmd does not tell, and at
 * a page that it cannot read it leaves out the rest of that CPU without a word.
 */
#ifndef SYSPROF_TRACE_DAT_INDEX_H
#define SYSPROF_TRACE_DAT_INDEX_H

#include <limits.h>

#include "util/util.h"

/**
 * struct dat_cpu - one CPU's part of one buffer
 * @buffer: the instance's name, or "" for the top one
 * @cpu: its number
 * @page_size: in bytes
 * @pages: their number
 * @damaged: the list of its compressed chunks is, so it has at least @pages
 */
struct dat_cpu {
	char	*buffer;
	u32	cpu;
	u32	page_size;
	u64	pages;
	bool	damaged;
};

/*
 * @uname is trace-cmd's "system host release machine", or empty. The index is
 * @damaged if the file's own lists could not be followed to their end.
 */
struct dat_index {
	struct dat_cpu	*cpus;
	size_t		nr;
	size_t		room;
	char		uname[NAME_MAX + 1];
	bool		damaged;
};

/* Does not move @fd's offset. */
void dat_index_read(struct dat_index *index, int fd);
void dat_index_free(struct dat_index *index);

#endif /* SYSPROF_TRACE_DAT_INDEX_H */
