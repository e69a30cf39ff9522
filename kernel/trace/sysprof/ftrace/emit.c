// SPDX-License-Identifier: GPL-2.0
/* Writes a sample to the ring buffer, packed or as the classic stream. */
#include <linux/unaligned.h>

#include "announce.h"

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
static __always_inline bool emit_packed(struct sysprof_emitter *emitter, int type,
					struct sysprof_sample *sample, unsigned int flags,
					struct sysprof_stack *kernel)
{
	bool frames = type == TRACE_SYSPROF_SAMPLE || flags & SYSPROF_GUEST;
	struct sysprof_stack *user = &sample->user.stack;
	unsigned int kwidth = kernel_width(kernel), uwidth = user_width(&sample->user);
	size_t size = sizeof(struct sysprof_sample_entry);
	struct sysprof_sample_entry *field;
	struct sysprof_entry entry;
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

	field = sysprof_reserve(&entry, emitter, type, size, sample->thread.tid);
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
	sysprof_commit(&entry);
	emitter->room -= size;
	return true;
}

static noinline bool emit_any(struct sysprof_emitter *emitter, int type,
			      struct sysprof_sample *sample)
{
	return emit_packed(emitter, type, sample, sample->flags, &sample->kernel);
}

static bool emit_special(struct sysprof_emitter *emitter, pid_t pid,
			 long arg1, long arg2, long arg3)
{
	struct special_entry *field;
	struct sysprof_entry entry;

	field = sysprof_reserve(&entry, emitter, TRACE_SPECIAL, sizeof(*field), pid);
	if (!field)
		return false;
	field->arg1 = arg1;
	field->arg2 = arg2;
	field->arg3 = arg3;
	sysprof_commit(&entry);
	emitter->room -= sizeof(*field);
	return true;
}

/* If an entry does not get in, neither does the end, so readers drop the rest. */
static noinline bool emit_classic(struct sysprof_emitter *emitter, struct sysprof_sample *sample)
{
	const struct sysprof_stack *kernel = &sample->kernel, *user = &sample->user.stack;
	const unsigned long *places = sample->user.places;
	pid_t pid = sample->thread.tid;
	unsigned int i;

	if (!emit_any(emitter, TRACE_SYSPROF_CONTEXT, sample) ||
	    !emit_special(emitter, pid, SYSPROF_BEGIN, 0, pid))
		return false;
	if (sample->flags & SYSPROF_GUEST)
		return emit_special(emitter, pid, SYSPROF_END, pid, 0);

	for (i = 0; i < kernel->nr; i++)
		if (!emit_special(emitter, pid, SYSPROF_KERNEL_FRAME, kernel->frames[i], 0))
			return false;
	for (i = 0; i < user->nr; i++)
		if (!emit_special(emitter, pid, SYSPROF_USER_FRAME, user->frames[i],
				  i && places ? places[i] : 0))
			return false;
	if ((kernel->stop == SYSPROF_DEPTH || user->stop == SYSPROF_DEPTH) &&
	    !emit_special(emitter, pid, SYSPROF_OVERFLOW, -1, -1))
		return false;
	return emit_special(emitter, pid, SYSPROF_END, pid, kernel->nr + user->nr - !!user->nr);
}

/**
 * sysprof_emit - write a sample, and whatever is needed to explain it
 * @sampler: this CPU's
 * @sample: the sample; cut, with its reason, if no entry can hold it
 *
 * Context: Interrupts off.
 * Return: False if the buffer is full or shut.
 */
bool sysprof_emit(struct sysprof_sampler *sampler, struct sysprof_sample *sample)
{
	struct sysprof_emitter *emitter = sampler->emitter;
	bool packed = READ_ONCE(sampler->session->settings.packed);

	/* The most common sample: user mode, in code that has been sampled before. */
	if (packed && !sample->flags && !sample->kernel.nr && sample->user.layout &&
	    sysprof_thread_seen(emitter, &sample->thread) &&
	    sysprof_space_seen(emitter, &sample->user))
		return emit_packed(emitter, TRACE_SYSPROF_SAMPLE, sample, 0,
				   &(struct sysprof_stack){ .frames = sampler->frames });

	sysprof_announce(emitter, sample);
	if (packed)
		return emit_any(emitter, TRACE_SYSPROF_SAMPLE, sample);
	return emit_classic(emitter, sample);
}

/**
 * sysprof_emit_overhead - write a tick that fell in the tracer's own work
 * @sampler: this CPU's
 * @weight: the periods that it stands for
 *
 * Context: Interrupts off.
 */
void sysprof_emit_overhead(struct sysprof_sampler *sampler, u32 weight)
{
	struct sysprof_overhead_entry *field;
	struct sysprof_entry entry;

	field = sysprof_reserve(&entry, sampler->emitter, TRACE_SYSPROF_OVERHEAD,
				sizeof(*field), 0);
	if (!field)
		return;
	field->weight = weight;
	sysprof_commit(&entry);
}
