/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The announcements that one CPU has made since it last started over. They are
 * all that a new reader needs to carry on in the middle of a recording.
 */
#ifndef SYSPROF_TRACE_JOURNAL_H
#define SYSPROF_TRACE_JOURNAL_H

#include "decode/entries.h"

#define NR_ANNOUNCEMENTS	5

struct journal {
	/* private: */
	int	types[NR_ANNOUNCEMENTS];
	u8	*bytes;
	size_t	len;
	size_t	room;
};

/* @tep has the formats that entries_new() requires. */
void journal_init(struct journal *journal, struct tep_handle *tep);
void journal_free(struct journal *journal);

/* Takes an entry of any type, from this machine's ring buffer. */
void journal_add(struct journal *journal, u64 time, const void *data, size_t size);

void journal_replay(const struct journal *journal, struct entries *entries, u32 cpu);

#endif /* SYSPROF_TRACE_JOURNAL_H */
