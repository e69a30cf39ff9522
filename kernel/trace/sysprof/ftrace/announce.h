/* SPDX-License-Identifier: GPL-2.0 */
/* What a CPU has announced. All of this is for that CPU, with interrupts off. */
#ifndef _SYSPROF_ANNOUNCE_H
#define _SYSPROF_ANNOUNCE_H

#include <linux/unaligned.h>

#include "tracer.h"

void sysprof_announce(struct sysprof_emitter *emitter, const struct sysprof_sample *sample);

static __always_inline struct sysprof_thread *
sysprof_thread_note(struct sysprof_emitter *emitter, const struct sysprof_thread *thread)
{
	return &emitter->seen.threads[(unsigned int)thread->tid % SYSPROF_SEEN];
}

static __always_inline struct sysprof_seen_space *
sysprof_space_note(struct sysprof_emitter *emitter, const struct sysprof_layout *layout)
{
	return &emitter->seen.spaces[layout->id % SYSPROF_SEEN];
}

static __always_inline bool sysprof_thread_seen(struct sysprof_emitter *emitter,
						const struct sysprof_thread *thread)
{
	const struct sysprof_thread *seen = sysprof_thread_note(emitter, thread);

	return seen->tid == thread->tid && seen->tgid == thread->tgid &&
	       seen->cgroup == thread->cgroup &&
	       get_unaligned((u64 *)seen->comm) == get_unaligned((u64 *)thread->comm) &&
	       get_unaligned((u64 *)seen->comm + 1) == get_unaligned((u64 *)thread->comm + 1);
}

/* @user has a layout. */
static __always_inline bool sysprof_space_seen(struct sysprof_emitter *emitter,
					       const struct sysprof_user_stack *user)
{
	const struct sysprof_seen_space *seen = sysprof_space_note(emitter, user->layout);
	unsigned long unseen = 0;
	unsigned int i;

	for (i = 0; i < sysprof_slot_words(user->layout); i++)
		unseen |= user->touched[i] & ~seen->mappings[i];
	return seen->id == user->layout->id && !unseen;
}

#endif /* _SYSPROF_ANNOUNCE_H */
