/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The metadata entries that one CPU has written since it last started over. They
 * are all that a new decoder needs to carry on in the middle of a recording.
 */
#ifndef SYSPROF_TRACE_JOURNAL_H
#define SYSPROF_TRACE_JOURNAL_H

#include <event-parse.h>

#include "record/page-part.h"

#define NR_METADATA_TYPES	5

struct journal {
	/* private: */
	int	types[NR_METADATA_TYPES];
	u8	*bytes;
	size_t	len;
	size_t	room;
};

void journal_init(struct journal *journal, struct tep_handle *tep);
void journal_free(struct journal *journal);

/* Takes an entry of any type, from this machine's ring buffer. */
void journal_add(struct journal *journal, u64 time, const void *data, size_t size);

void journal_replay(const struct journal *journal, u32 cpu, entry_fn fn, void *data);

#endif /* SYSPROF_TRACE_JOURNAL_H */
