// SPDX-License-Identifier: GPL-2.0
/* Keeps copies of a CPU's latest metadata entries. */
#include <stdlib.h>

#include "record/journal.h"

/* The first is the one with which a CPU starts over. */
static const char * const names[NR_METADATA_TYPES] = {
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
	for (int i = 0; i < NR_METADATA_TYPES; i++) {
		struct tep_event *event = tep_find_event_by_name(tep, NULL, names[i]);

		/* sysprof.ko has no sysprof_module. */
		journal->types[i] = event ? event->id : -1;
	}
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

	while (kind < NR_METADATA_TYPES && journal->types[kind] != type)
		kind++;
	if (kind == NR_METADATA_TYPES)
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

void journal_replay(const struct journal *journal, u32 cpu, entry_fn fn, void *data)
{
	const struct copy *copy;

	for (size_t at = 0; at < journal->len; at += copy_size(copy->size)) {
		copy = (const struct copy *)(journal->bytes + at);
		fn(data, cpu, copy->time, copy->data, copy->size);
	}
}
