// SPDX-License-Identifier: GPL-2.0
/* Writes a sample to the ring buffer as one entry. */
#include <linux/unaligned.h>

#include "format.h"
#include "list.h"
#include "metadata.h"
#include "packed.h"

/* What fits beside an entry's other parts in the smallest sub-buffer. */
#define MAX_FRAME_BYTES	4000

/* The bytes that hold each of these addresses, once sign-extended. */
static __always_inline unsigned int kernel_width(const struct sysprof_stack *stack)
{
	unsigned long bits = 0;
	unsigned int i;

	if (sizeof(long) == sizeof(u32) || !stack->nr)
		return sizeof(u32);
	for (i = 0; i < stack->nr; i++)
		bits |= stack->frames[i] ^ (stack->frames[i] << 1);
	return DIV_ROUND_UP(__fls(bits | U32_MAX) + 1, BITS_PER_BYTE);
}

static unsigned int user_width(const struct sysprof_user_stack *user)
{
	if (!user->stack.nr)
		return sizeof(u32);
	return DIV_ROUND_UP(__fls((user->limit - 1) | U32_MAX) + 1, BITS_PER_BYTE);
}

/* Only addresses that need all 8 bytes can make a sample too big. */
static void cut_to_fit(struct sysprof_stack *stack, unsigned int width, size_t room)
{
	if (unlikely(stack->nr * width > room)) {
		stack->nr = room / width;
		stack->stop = SYSPROF_DEPTH;
	}
}

/* May write up to a long less @width bytes past what it returns. */
static __always_inline u8 *put_frames(u8 *to, const struct sysprof_stack *stack, unsigned int width)
{
	unsigned int shift = IS_ENABLED(CONFIG_CPU_BIG_ENDIAN) ?
			     BITS_PER_LONG - width * BITS_PER_BYTE : 0;
	const unsigned long *frame = stack->frames, *end = frame + stack->nr;

	if (sizeof(long) == sizeof(u32)) {
		memcpy(to, frame, stack->nr * sizeof(long));
		return to + stack->nr * sizeof(long);
	}
	/* The width of user addresses, under four-level page tables. */
	if (width == 6) {
		size_t most = round_down(stack->nr, 8);

		for (size_t at = 0; at < most; at += 8) {
#pragma GCC unroll 8
			for (size_t i = 0; i < 8; i++)
				put_unaligned(frame[at + i] << shift,
					      (unsigned long *)(to + (at + i) * 6));
		}
		frame += most;
		to += most * 6;
	}
	for (; frame < end; frame++, to += width)
		put_unaligned(*frame << shift, (unsigned long *)to);
	return to;
}

/* @flags and @kernel are the sample's own, or constants that equal them. */
static __always_inline bool write_packed(struct sysprof_writer *writer,
					 enum sysprof_entry_kind kind,
					 struct sysprof_sample *sample, unsigned int flags,
					 struct sysprof_stack *kernel)
{
	bool frames = kind == SYSPROF_ENTRY_SAMPLE || flags & SYSPROF_GUEST;
	struct sysprof_stack *user = &sample->user.stack;
	unsigned int kwidth = kernel_width(kernel), uwidth = user_width(&sample->user);
	size_t size = sizeof(struct sysprof_sample_entry);
	struct sysprof_sample_entry *field;
	u8 *data;

	if (frames) {
		cut_to_fit(kernel, kwidth, MAX_FRAME_BYTES);
		cut_to_fit(user, uwidth, MAX_FRAME_BYTES - kernel->nr * kwidth);
		size += kernel->nr * kwidth + user->nr * uwidth + sizeof(long) - sizeof(u32);
	}
	if (flags & SYSPROF_DEFERRED)
		size += sizeof(sample->time);
	if (flags & SYSPROF_GUEST)
		size += sizeof(sample->guest);

	field = sysprof_reserve(writer, kind, size, sample->thread.tid);
	if (!field)
		return false;
	field->space = sample->user.layout ? sample->user.layout->id : 0;
	field->nr_kernel = frames ? kernel->nr : 0;
	field->nr_user = frames ? user->nr : 0;
	field->kernel_stop = kernel->stop;
	field->user_stop = user->stop;
	field->flags = flags;
	field->widths = kwidth << 4 | uwidth;
	field->weight = sample->weight;

	data = field->data;
	if (flags & SYSPROF_DEFERRED) {
		put_unaligned(sample->time, (u64 *)data);
		data += sizeof(sample->time);
	}
	if (flags & SYSPROF_GUEST) {
		memcpy(data, &sample->guest, sizeof(sample->guest));
		data += sizeof(sample->guest);
	}
	if (frames)
		put_frames(kernel->nr ? put_frames(data, kernel, kwidth) : data, user, uwidth);
	sysprof_commit(writer);
	writer->room -= size;
	return true;
}

static noinline bool write_any(struct sysprof_writer *writer, enum sysprof_entry_kind kind,
			       struct sysprof_sample *sample)
{
	sysprof_write_metadata(writer, sample);
	if (IS_ENABLED(CONFIG_SYSPROF_LISTS) && sample->flags & SYSPROF_LISTED &&
	    !sysprof_write_list(writer, sample))
		return false;
	return write_packed(writer, kind, sample, sample->flags, &sample->kernel);
}

/**
 * sysprof_write_sample - write a sample, and whatever is needed to explain it
 * @writer: this CPU's
 * @sample: the sample; cut, with its reason, if no entry can hold it
 *
 * Context: Interrupts off.
 * Return: False if the buffer is full or shut.
 */
bool sysprof_write_sample(struct sysprof_writer *writer, struct sysprof_sample *sample)
{
	/* The most common sample: user mode, in code that has been sampled before. */
	if (!sample->flags && !sample->kernel.stop && sample->user.layout &&
	    sysprof_thread_seen(writer, &sample->thread) &&
	    sysprof_space_seen(writer, &sample->user))
		return write_packed(writer, SYSPROF_ENTRY_SAMPLE, sample, 0,
				    &(struct sysprof_stack){ .frames = sample->kernel.frames });

	return write_any(writer, SYSPROF_ENTRY_SAMPLE, sample);
}

#ifdef CONFIG_SYSPROF_TRACER
/**
 * sysprof_write_context - the same without the host's frames, for the classic stream
 * @writer: this CPU's
 * @sample: the sample
 *
 * Context: Interrupts off.
 * Return: False if the buffer is full or shut.
 */
bool sysprof_write_context(struct sysprof_writer *writer, struct sysprof_sample *sample)
{
	return write_any(writer, SYSPROF_ENTRY_CONTEXT, sample);
}
#endif

/**
 * sysprof_write_overhead - write a tick that fell in the profiler's own work
 * @writer: this CPU's
 * @weight: the periods that it stands for
 *
 * Context: Interrupts off.
 */
void sysprof_write_overhead(struct sysprof_writer *writer, u32 weight)
{
	struct sysprof_overhead_entry *field;

	field = sysprof_reserve(writer, SYSPROF_ENTRY_OVERHEAD, sizeof(*field), 0);
	if (!field)
		return;
	field->weight = weight;
	sysprof_commit(writer);
}
