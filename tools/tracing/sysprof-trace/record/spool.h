/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The file in which raw pages wait to be named. It is a tar stream, as sysprof-save.sh
 * writes, and has the output's name: so a recorder that is killed leaves what report reads.
 */
#ifndef SYSPROF_TRACE_SPOOL_H
#define SYSPROF_TRACE_SPOOL_H

#include "record/description.h"
#include "record/page-part.h"

struct spool;

/* What spool_read() calls. @between_pages may be NULL. */
struct spool_reader {
	entry_fn	entry;
	void		(*file)(void *data, const struct described_file *file);
	void		(*between_pages)(void *data, u64 done, u64 total);
	void		*data;
};

/* @path must outlive the spool. If it is NULL, the file is a temporary one with no name. */
struct spool *spool_create(const char *path);

/* Gives the file its name. One that had that name becomes NAME.old. */
int spool_install(struct spool *spool);

/* The description comes first. After the first failure, these fail without a word. */
int spool_add_description(struct spool *spool, const struct description *description);
int spool_add_file(struct spool *spool, const struct described_file *file);
int spool_add_entries(struct spool *spool, const struct page_part *part);

/* Goes through all that was added whole. */
int spool_read(struct spool *spool, const struct spool_reader *reader);

/* Leaves the file only if it was installed. @spool may be NULL. */
void spool_close(struct spool *spool);

#endif /* SYSPROF_TRACE_SPOOL_H */
