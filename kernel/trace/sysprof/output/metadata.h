/* SPDX-License-Identifier: GPL-2.0 */
/* The entries that explain samples. All of this is for one CPU, with interrupts off. */
#ifndef _SYSPROF_METADATA_H
#define _SYSPROF_METADATA_H

#include <linux/unaligned.h>

#include "../core/state.h"
#include "writer.h"

void sysprof_write_preamble(struct sysprof_writer *writer, const struct sysprof_sampler *sampler,
			    ktime_t now);
void sysprof_write_counts(struct sysprof_writer *writer, const struct sysprof_sampler *sampler);
void sysprof_write_metadata(struct sysprof_writer *writer, const struct sysprof_sample *sample);

static __always_inline bool sysprof_preamble_due(const struct sysprof_writer *writer, ktime_t now)
{
	return now >= writer->due || writer->room < 0;
}

/* Returns the length. The kernel keeps none for its own IDs, and pads short ones with zeros. */
static inline u8 sysprof_copy_build_id(u8 *to, const u8 *id)
{
	bool known = id && memchr_inv(id, 0, BUILD_ID_SIZE_MAX);

	memcpy_and_pad(to, BUILD_ID_SIZE_MAX, id, known ? BUILD_ID_SIZE_MAX : 0, 0);
	return known ? BUILD_ID_SIZE_MAX : 0;
}

static __always_inline struct sysprof_thread *
sysprof_thread_note(struct sysprof_writer *writer, const struct sysprof_thread *thread)
{
	return &writer->seen.threads[(unsigned int)thread->tid % SYSPROF_SEEN];
}

static __always_inline struct sysprof_seen_space *
sysprof_space_note(struct sysprof_writer *writer, const struct sysprof_layout *layout)
{
	return &writer->seen.spaces[layout->id % SYSPROF_SEEN];
}

static __always_inline bool sysprof_thread_seen(struct sysprof_writer *writer,
						const struct sysprof_thread *thread)
{
	const struct sysprof_thread *seen = sysprof_thread_note(writer, thread);

	return seen->tid == thread->tid && seen->tgid == thread->tgid &&
	       seen->cgroup == thread->cgroup &&
	       get_unaligned((u64 *)seen->comm) == get_unaligned((u64 *)thread->comm) &&
	       get_unaligned((u64 *)seen->comm + 1) == get_unaligned((u64 *)thread->comm + 1);
}

/* @user has a layout. */
static __always_inline bool sysprof_space_seen(struct sysprof_writer *writer,
					       const struct sysprof_user_stack *user)
{
	const struct sysprof_seen_space *seen = sysprof_space_note(writer, user->layout);
	unsigned long unseen = 0;
	unsigned int i;

	for (i = 0; i < sysprof_slot_words(user->layout); i++)
		unseen |= user->touched[i] & ~seen->mappings[i];
	return seen->id == user->layout->id && !unseen;
}

#endif /* _SYSPROF_METADATA_H */
