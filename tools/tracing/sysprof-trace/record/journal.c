// SPDX-License-Identifier: GPL-2.0
/* Keeps copies of a CPU's latest announcements. */
#include <stdlib.h>

#include "record/journal.h"

/* The first is the one with which a CPU starts over. */
static const char * const names[NR_ANNOUNCEMENTS] = {
	"sysprof_kernel", "sysprof_module", "sysprof_thread", "sysprof_space", "sysprof_mapping",
};

struct copy {
	u64	time;
	u64	size;
	u8	data[];
};

static size_t copy_size(size_t size)
{
	return sizeof(struct copy) + roundup(size, sizeof(u64));
}

void journal_init(struct journal *journal, struct tep_handle *tep)
{
	*journal = (struct journal){};
	for (int i = 0; i < NR_ANNOUNCEMENTS; i++)
		journal->types[i] = tep_find_event_by_name(tep, "ftrace", names[i])->id;
}

void journal_free(struct journal *journal)
{
	free(journal->bytes);
}

void journal_add(struct journal *journal, u64 time, const void *data, size_t size)
{
	u16 type = *(const u16 *)data;
	struct copy *copy;
	int kind = 0;

	while (kind < NR_ANNOUNCEMENTS && journal->types[kind] != type)
		kind++;
	if (kind == NR_ANNOUNCEMENTS)
		return;
	if (!kind)
		journal->len = 0;
	journal->bytes = xgrow(journal->bytes, &journal->room, journal->len + copy_size(size), 1);
	copy = (struct copy *)(journal->bytes + journal->len);
	copy->time = time;
	copy->size = size;
	memcpy(copy->data, data, size);
	journal->len += copy_size(size);
}

void journal_replay(const struct journal *journal, struct entries *entries, u32 cpu)
{
	const struct copy *copy;

	for (size_t at = 0; at < journal->len; at += copy_size(copy->size)) {
		copy = (const struct copy *)(journal->bytes + at);
		entries_take(entries, cpu, copy->time, copy->data, copy->size);
	}
}
