// SPDX-License-Identifier: GPL-2.0
/*
 * The entries that make a trace explain itself: the kernel, threads, mappings
 * and counts.
 *
 * Each CPU keeps its own note of what it has written, so its buffer stands on
 * its own and no cache line is shared. Now and then it forgets everything, and
 * so a buffer that has wrapped, or a reader that came late, catches up.
 */
#include <linux/cred.h>
#include <linux/utsname.h>

#include "format.h"
#include "metadata.h"

#define REPEAT_NS		NSEC_PER_SEC
#define REPEATS_PER_BUFFER	8

static bool write_kernel(struct sysprof_writer *writer)
{
	const struct sysprof_trace_info *info = writer->info;
	const struct new_utsname *uts = init_utsname();
	size_t size = strlen(uts->release) + 1;
	struct sysprof_kernel_entry *field;

	field = sysprof_reserve(writer, SYSPROF_ENTRY_KERNEL,
				struct_size(field, release, size), 0);
	if (!field)
		return false;
	field->stext = info->stext;
	field->etext = info->etext;
	field->version = SYSPROF_FORMAT_VERSION;
	field->word = sizeof(long);
	field->big_endian = IS_ENABLED(CONFIG_CPU_BIG_ENDIAN);
	field->build_id_len = sysprof_copy_build_id(field->build_id, info->build_id);
	strscpy_pad(field->machine, uts->machine, sizeof(field->machine));
	memcpy(field->release, uts->release, size);
	sysprof_commit(writer);
	return true;
}

/**
 * sysprof_write_counts - write this CPU's counts
 * @writer: this CPU's
 * @sampler: likewise
 *
 * Context: Interrupts off.
 */
void sysprof_write_counts(struct sysprof_writer *writer, const struct sysprof_sampler *sampler)
{
	const u64 *counts = sampler->stats.counts;
	struct sysprof_cpu_entry *field;

	field = sysprof_reserve(writer, SYSPROF_ENTRY_CPU, sizeof(*field), 0);
	if (!field)
		return;
	field->samples = counts[SYSPROF_SAMPLES];
	field->softirq = counts[SYSPROF_IN_SOFTIRQ];
	field->idle = counts[SYSPROF_IDLE];
	field->filtered = counts[SYSPROF_FILTERED];
	field->missed = counts[SYSPROF_MISSED];
	field->throttled = counts[SYSPROF_THROTTLED];
	field->lost = counts[SYSPROF_LOST];
	field->period = div_u64(sampler->period, NSEC_PER_USEC);
	field->mode = sampler->session->mode;
	field->waits_lost = counts[SYSPROF_WAITS_LOST];
	sysprof_commit(writer);
}

/**
 * sysprof_write_preamble - start this CPU's metadata over
 * @writer: this CPU's
 * @sampler: likewise
 * @now: the time
 *
 * Context: Interrupts off.
 */
void sysprof_write_preamble(struct sysprof_writer *writer, const struct sysprof_sampler *sampler,
			    ktime_t now)
{
	writer->room = ring_buffer_size(writer->buffer, smp_processor_id()) / REPEATS_PER_BUFFER;
	/* If the buffer is full, or is being cleared, try again at the next tick. */
	writer->due = now;
	if (!write_kernel(writer))
		return;
	writer->due = now + REPEAT_NS;
	memset(&writer->seen, 0, sizeof(writer->seen));
	sysprof_write_counts(writer, sampler);
}

static noinline bool write_thread(struct sysprof_writer *writer,
				  const struct sysprof_thread *thread)
{
	struct sysprof_thread_entry *field;

	BUILD_BUG_ON(sizeof(field->comm) != sizeof(thread->comm));
	field = sysprof_reserve(writer, SYSPROF_ENTRY_THREAD, sizeof(*field), thread->tid);
	if (!field)
		return false;
	field->cgroup = thread->cgroup;
	field->tid = thread->tid;
	field->tgid = thread->tgid;
	field->ns_tgid = thread->ns_tgid;
	strscpy_pad(field->comm, thread->comm, sizeof(field->comm));
	sysprof_commit(writer);
	return true;
}

static bool write_origin(struct sysprof_writer *writer, const struct sysprof_sample *sample)
{
	const struct sysprof_layout *layout = sample->user.layout;
	const struct sysprof_origin *origin = layout->origin;
	struct sysprof_space_entry *field;

	field = sysprof_reserve(writer, SYSPROF_ENTRY_SPACE,
				struct_size(field, paths, origin->size), sample->thread.tid);
	if (!field)
		return false;
	field->cgroup = origin->cgroup;
	field->space = layout->id;
	field->mnt_ns = origin->mnt_ns;
	field->uid = from_kuid_munged(&init_user_ns, task_euid(sample->task));
	memcpy(field->paths, origin->paths, origin->size);
	sysprof_commit(writer);
	return true;
}

static bool write_mapping(struct sysprof_writer *writer, u32 space,
			  const struct sysprof_mapping *map, pid_t pid)
{
	size_t size = strlen(map->path) + 1;
	struct sysprof_mapping_entry *field;

	field = sysprof_reserve(writer, SYSPROF_ENTRY_MAPPING,
				struct_size(field, path, size), pid);
	if (!field)
		return false;
	field->offset = map->offset;
	field->inode = map->ino;
	field->start = map->start;
	field->end = map->end;
	field->space = space;
	field->major = MAJOR(map->dev);
	field->minor = MINOR(map->dev);
	field->flags = map->flags;
	field->build_id_len = map->build_id_len;
	memcpy(field->build_id, map->build_id, sizeof(field->build_id));
	memcpy(field->path, map->path, size);
	sysprof_commit(writer);
	return true;
}

static noinline void write_space(struct sysprof_writer *writer, const struct sysprof_sample *sample)
{
	const struct sysprof_user_stack *user = &sample->user;
	const struct sysprof_layout *layout = user->layout;
	struct sysprof_seen_space *seen = sysprof_space_note(writer, layout);
	const struct sysprof_range *range;

	if (seen->id != layout->id) {
		if (!write_origin(writer, sample))
			return;
		*seen = (struct sysprof_seen_space){ .id = layout->id };
	}
	for (range = layout->ranges; range < layout->ranges + layout->nr; range++)
		if (test_bit(range->slot, user->touched) &&
		    !test_bit(range->slot, seen->mappings) &&
		    write_mapping(writer, layout->id, range->mapping, sample->thread.tid))
			__set_bit(range->slot, seen->mappings);
}

/**
 * sysprof_write_metadata - describe what a sample refers to, unless that has been done
 * @writer: this CPU's
 * @sample: the sample
 *
 * Context: Interrupts off.
 */
void sysprof_write_metadata(struct sysprof_writer *writer, const struct sysprof_sample *sample)
{
	const struct sysprof_thread *thread = &sample->thread;
	const struct sysprof_user_stack *user = &sample->user;

	if (thread->tid && !sysprof_thread_seen(writer, thread) && write_thread(writer, thread))
		*sysprof_thread_note(writer, thread) = *thread;

	if (user->layout && !sysprof_space_seen(writer, user))
		write_space(writer, sample);
}
