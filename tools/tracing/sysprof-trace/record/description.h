/* SPDX-License-Identifier: GPL-2.0 */
/* What a reader of an instance's raw pages must know: formats, and facts about the machine. */
#ifndef SYSPROF_TRACE_DESCRIPTION_H
#define SYSPROF_TRACE_DESCRIPTION_H

#include "record/instance.h"

/* @name is that of its member in a tar stream. A null byte follows the @size bytes at @data. */
struct described_file {
	char	*name;
	char	*data;
	size_t	size;
};

/* All zero is an empty one. @tep has the formats that are among @files. */
struct description {
	struct tep_handle	*tep;
	struct described_file	*files;
	size_t			nr_files;

	/* private: */
	size_t			room;
	struct described_file	*modules;
	int			uevents;
	u64			last_uevent;
};

void description_read(struct description *description, struct instance *instance);
void description_free(struct description *description);

/* Returns the new list of modules if the pages do not tell of them and it has changed, or NULL. */
const struct described_file *description_update(struct description *description);

#endif /* SYSPROF_TRACE_DESCRIPTION_H */
