// SPDX-License-Identifier: GPL-2.0
/*
 * The entries that make a trace explain itself: the kernel, its modules,
 * threads, mappings and counts.
 *
 * Each CPU keeps its own note of what it has announced, so its buffer stands on
 * its own and no cache line is shared. Now and then it forgets everything, and
 * so a buffer that has wrapped, or a reader that came late, catches up.
 */
#include <linux/cred.h>
#include <linux/module.h>
#include <linux/utsname.h>

#include <asm/sections.h>

#include "announce.h"

#define REPEAT_NS		NSEC_PER_SEC
#define REPEATS_PER_BUFFER	8

static atomic_t sysprof_round __read_mostly;

/**
 * sysprof_announce_again - make every CPU start its announcements over
 *
 * Context: Any.
 */
void sysprof_announce_again(void)
{
	atomic_inc(&sysprof_round);
}

/* The kernel keeps no length for its own IDs, and pads short ones with zeros. */
static u8 copy_build_id(u8 *to, const u8 *id)
{
	bool known = id && memchr_inv(id, 0, BUILD_ID_SIZE_MAX);

	memcpy_and_pad(to, BUILD_ID_SIZE_MAX, id, known ? BUILD_ID_SIZE_MAX : 0, 0);
	return known ? BUILD_ID_SIZE_MAX : 0;
}

#ifdef CONFIG_STACKTRACE_BUILD_ID
#define KERNEL_BUILD_ID		vmlinux_build_id
#define MODULE_BUILD_ID(mod)	((mod)->build_id)
#else
#define KERNEL_BUILD_ID		NULL
#define MODULE_BUILD_ID(mod)	((void)(mod), NULL)
#endif

static bool announce_kernel(struct sysprof_emitter *emitter)
{
	const struct new_utsname *uts = init_utsname();
	size_t size = strlen(uts->release) + 1;
	struct sysprof_kernel_entry *field;
	struct sysprof_entry entry;

	field = sysprof_reserve(&entry, emitter, TRACE_SYSPROF_KERNEL,
				struct_size(field, release, size), 0);
	if (!field)
		return false;
	field->stext = (unsigned long)_stext;
	field->etext = (unsigned long)_etext;
	field->version = SYSPROF_FORMAT_VERSION;
	field->word = sizeof(long);
	field->big_endian = IS_ENABLED(CONFIG_CPU_BIG_ENDIAN);
	field->build_id_len = copy_build_id(field->build_id, KERNEL_BUILD_ID);
	strscpy_pad(field->machine, uts->machine);
	memcpy(field->release, uts->release, size);
	sysprof_commit(&entry);
	return true;
}

/**
 * sysprof_emit_counts - write this CPU's counts
 * @sampler: this CPU's
 *
 * Context: Interrupts off.
 */
void sysprof_emit_counts(struct sysprof_sampler *sampler)
{
	const u64 *counts = sampler->stats.counts;
	struct sysprof_cpu_entry *field;
	struct sysprof_entry entry;

	field = sysprof_reserve(&entry, sampler->emitter, TRACE_SYSPROF_CPU, sizeof(*field), 0);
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
	sysprof_commit(&entry);
}

/**
 * sysprof_emit_preamble - start this CPU's announcements over
 * @sampler: this CPU's
 * @now: the time
 *
 * Context: Interrupts off.
 */
noinline void sysprof_emit_preamble(struct sysprof_sampler *sampler, ktime_t now)
{
	struct sysprof_emitter *emitter = sampler->emitter;
	struct array_buffer *array = &emitter->tr->array_buffer;

	emitter->buffer = array->buffer;
	emitter->cleared = READ_ONCE(array->time_start);
	emitter->round = atomic_read(&sysprof_round);
	emitter->room = ring_buffer_size(array->buffer, smp_processor_id()) / REPEATS_PER_BUFFER;
	sysprof_measure_buffer(emitter);
	/* If the buffer is full, or is being cleared, try again at the next tick. */
	emitter->due = now;
	if (!announce_kernel(emitter))
		return;
	emitter->due = now + REPEAT_NS;
	memset(&emitter->seen, 0, sizeof(emitter->seen));
	sysprof_emit_counts(sampler);
}

/**
 * sysprof_renew_preamble - do that again, if it is time
 * @sampler: this CPU's
 * @now: the time
 *
 * Context: Interrupts off.
 */
void sysprof_renew_preamble(struct sysprof_sampler *sampler, ktime_t now)
{
	const struct sysprof_emitter *emitter = sampler->emitter;
	const struct array_buffer *array = &emitter->tr->array_buffer;

	if (unlikely(now >= emitter->due || emitter->room < 0 ||
		     emitter->buffer != array->buffer ||
		     emitter->cleared != READ_ONCE(array->time_start) ||
		     emitter->round != atomic_read(&sysprof_round)))
		sysprof_emit_preamble(sampler, now);
}

#ifdef CONFIG_MODULES
static noinline void announce_module_at(struct sysprof_emitter *emitter, unsigned long addr)
{
	struct sysprof_seen *seen = &emitter->seen;
	struct sysprof_module_entry *field;
	const struct module_memory *text;
	struct sysprof_entry entry;
	struct module *mod;
	unsigned int i;
	size_t size;

	for (i = 0; i < min(seen->nr_modules, SYSPROF_SEEN); i++)
		if (addr - seen->modules[i].start < seen->modules[i].size)
			return;
	mod = __module_text_address(addr);
	if (!mod)
		return;

	text = &mod->mem[within_module_init(addr, mod) ? MOD_INIT_TEXT : MOD_TEXT];
	size = strlen(mod->name) + 1;
	field = sysprof_reserve(&entry, emitter, TRACE_SYSPROF_MODULE,
				struct_size(field, name, size), 0);
	if (!field)
		return;
	field->start = (unsigned long)text->base;
	field->size = text->size;
	field->init = text == &mod->mem[MOD_INIT_TEXT];
	field->build_id_len = copy_build_id(field->build_id, MODULE_BUILD_ID(mod));
	memcpy(field->name, mod->name, size);
	seen->modules[seen->nr_modules++ % SYSPROF_SEEN] =
		(struct sysprof_seen_module){ field->start, field->size };
	sysprof_commit(&entry);
}

static void announce_modules(struct sysprof_emitter *emitter, const struct sysprof_stack *stack)
{
	const unsigned long *frame, *end = stack->frames + stack->nr;
	unsigned long start = (unsigned long)_stext, size = _etext - _stext;

	for (frame = stack->frames; frame < end; frame++)
		if (unlikely(*frame - start >= size))
			announce_module_at(emitter, *frame);
}
#else
static void announce_modules(struct sysprof_emitter *emitter, const struct sysprof_stack *stack)
{
}
#endif

static noinline bool announce_thread(struct sysprof_emitter *emitter,
				     const struct sysprof_thread *thread, struct task_struct *task)
{
	struct sysprof_thread_entry *field;
	struct sysprof_entry entry;

	BUILD_BUG_ON(sizeof(field->comm) != sizeof(thread->comm));
	field = sysprof_reserve(&entry, emitter, TRACE_SYSPROF_THREAD, sizeof(*field), thread->tid);
	if (!field)
		return false;
	field->cgroup = thread->cgroup;
	field->tid = thread->tid;
	field->tgid = thread->tgid;
	field->ns_tgid = thread->ns_tgid;
	strscpy_pad(field->comm, thread->comm);
	sysprof_commit(&entry);

	/*
	 * For the prefix of the text, without a probe on every context switch. ftrace
	 * saves a name only after a commit of its own, which sets this flag.
	 */
	__this_cpu_write(trace_taskinfo_save, true);
	tracing_record_taskinfo(task, TRACE_RECORD_CMDLINE | TRACE_RECORD_TGID);
	return true;
}

static bool announce_origin(struct sysprof_emitter *emitter, const struct sysprof_sample *sample)
{
	const struct sysprof_layout *layout = sample->user.layout;
	const struct sysprof_origin *origin = layout->origin;
	struct sysprof_space_entry *field;
	struct sysprof_entry entry;

	field = sysprof_reserve(&entry, emitter, TRACE_SYSPROF_SPACE,
				struct_size(field, paths, origin->size), sample->thread.tid);
	if (!field)
		return false;
	field->cgroup = origin->cgroup;
	field->space = layout->id;
	field->mnt_ns = origin->mnt_ns;
	field->uid = from_kuid_munged(&init_user_ns, task_euid(sample->task));
	memcpy(field->paths, origin->paths, origin->size);
	sysprof_commit(&entry);
	return true;
}

static bool announce_mapping(struct sysprof_emitter *emitter, u32 space,
			     const struct sysprof_mapping *map, pid_t pid)
{
	size_t size = strlen(map->path) + 1;
	struct sysprof_mapping_entry *field;
	struct sysprof_entry entry;

	field = sysprof_reserve(&entry, emitter, TRACE_SYSPROF_MAPPING,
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
	sysprof_commit(&entry);
	return true;
}

static noinline void announce_space(struct sysprof_emitter *emitter,
				    const struct sysprof_sample *sample)
{
	const struct sysprof_user_stack *user = &sample->user;
	const struct sysprof_layout *layout = user->layout;
	struct sysprof_seen_space *seen = sysprof_space_note(emitter, layout);
	const struct sysprof_range *range;

	if (seen->id != layout->id) {
		if (!announce_origin(emitter, sample))
			return;
		*seen = (struct sysprof_seen_space){ .id = layout->id };
	}
	for (range = layout->ranges; range < layout->ranges + layout->nr; range++)
		if (test_bit(range->slot, user->touched) &&
		    !test_bit(range->slot, seen->mappings) &&
		    announce_mapping(emitter, layout->id, range->mapping, sample->thread.tid))
			__set_bit(range->slot, seen->mappings);
}

/**
 * sysprof_announce - announce what a sample refers to, unless that has been done
 * @emitter: this CPU's
 * @sample: the sample
 *
 * Context: Interrupts off.
 */
void sysprof_announce(struct sysprof_emitter *emitter, const struct sysprof_sample *sample)
{
	const struct sysprof_thread *thread = &sample->thread;
	const struct sysprof_user_stack *user = &sample->user;

	if (thread->tid && !sysprof_thread_seen(emitter, thread) &&
	    announce_thread(emitter, thread, sample->task))
		*sysprof_thread_note(emitter, thread) = *thread;

	if (!(sample->flags & SYSPROF_GUEST))
		announce_modules(emitter, &sample->kernel);

	if (user->layout && !sysprof_space_seen(emitter, user))
		announce_space(emitter, sample);
}
