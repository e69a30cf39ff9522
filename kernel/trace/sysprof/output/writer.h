/* SPDX-License-Identifier: GPL-2.0 */
/* A CPU's way into the ring buffer. All of this is for that CPU, with interrupts off. */
#ifndef _SYSPROF_WRITER_H
#define _SYSPROF_WRITER_H

#include <linux/ring_buffer.h>
#include <linux/trace_events.h>

#include "../core/sample.h"
#include "../core/throttle.h"

#define SYSPROF_FORMAT_VERSION	2
/* A reader that waits for entries is woken this often. */
#define SYSPROF_BATCH_MS	20

struct sysprof_batch;

/* The entries of entries.h. Each front end has its own IDs for them. */
enum sysprof_entry_kind {
	SYSPROF_ENTRY_SPECIAL,
	SYSPROF_ENTRY_SAMPLE,
	SYSPROF_ENTRY_CONTEXT,
	SYSPROF_ENTRY_KERNEL,
	SYSPROF_ENTRY_MODULE,
	SYSPROF_ENTRY_THREAD,
	SYSPROF_ENTRY_SPACE,
	SYSPROF_ENTRY_MAPPING,
	SYSPROF_ENTRY_CPU,
	SYSPROF_ENTRY_OVERHEAD,
	SYSPROF_ENTRY_LIST,
	SYSPROF_NR_ENTRY_KINDS
};

/**
 * struct sysprof_trace_info - what a front end knows of its entries, and of the kernel
 * @types: the ID of each kind of entry
 * @stext: where the kernel's text begins, or 0
 * @etext: where it ends, or 0
 * @build_id: the kernel's, or NULL
 */
struct sysprof_trace_info {
	u16		types[SYSPROF_NR_ENTRY_KINDS];
	unsigned long	stext;
	unsigned long	etext;
	const u8	*build_id;
};

#define SYSPROF_SEEN	32

/**
 * struct sysprof_seen - the metadata that a CPU has written since its last preamble
 * @threads: by the low bits of the thread ID
 * @spaces: by the low bits of the layout ID, with the slots of their mappings
 *
 * Forgetting does no harm: it is written again.
 */
struct sysprof_seen {
	struct sysprof_thread	threads[SYSPROF_SEEN];
	struct sysprof_seen_space {
		u32		id;
		DECLARE_BITMAP(mappings, SYSPROF_MAX_MAPPINGS);
	}			spaces[SYSPROF_SEEN];
};

/**
 * struct sysprof_writer - an instance's writing state on one CPU
 * @info: the front end's
 * @buffer: where entries go; the front end keeps this up, since a snapshot swaps it
 * @batch: where they go first, if the module holds them back; otherwise NULL
 * @due: when the next preamble is
 * @room: the bytes of samples that bring it forward
 * @seen: the metadata written since the last one
 */
struct sysprof_writer {
	const struct sysprof_trace_info	*info;
	struct trace_buffer		*buffer;
	struct sysprof_batch		*batch;
	ktime_t				due;
	long				room;
	struct sysprof_seen		seen;
};

/* Only the module has batches, and defines this. */
void *sysprof_batch_reserve(struct sysprof_batch *batch, size_t size);

static __always_inline bool sysprof_holds_back(const struct sysprof_writer *writer)
{
	return !IS_ENABLED(CONFIG_SYSPROF_TRACER) && unlikely(writer->batch);
}

/**
 * sysprof_reserve - begin an entry, which sysprof_commit() ends
 * @writer: this CPU's
 * @kind: which entry
 * @size: in bytes
 * @pid: whose it is, which for a deferred sample need not be the current task
 *
 * Return: The entry, or NULL if the buffer is full or shut.
 */
static __always_inline void *sysprof_reserve(struct sysprof_writer *writer,
					     enum sysprof_entry_kind kind, size_t size, pid_t pid)
{
	struct ring_buffer_event *event;
	struct trace_entry *entry;

	if (sysprof_holds_back(writer)) {
		entry = sysprof_batch_reserve(writer->batch, size);
	} else {
		event = ring_buffer_lock_reserve(writer->buffer, size);
		if (unlikely(!event))
			return NULL;
		entry = ring_buffer_event_data(event);
	}
	/* The other flags would describe the tracer, and not what it sampled. */
	*entry = (struct trace_entry){
		.type	= writer->info->types[kind],
		.flags	= TRACE_FLAG_IRQS_OFF | (in_hardirq() ? TRACE_FLAG_HARDIRQ : 0),
		.pid	= pid,
	};
	return entry;
}

static __always_inline void sysprof_commit(struct sysprof_writer *writer)
{
	if (!sysprof_holds_back(writer))
		ring_buffer_unlock_commit(writer->buffer);
}

/**
 * sysprof_lag_stride - say how far to thin the ticks, for a reader to keep up
 * @unread: how much of this CPU's buffer the reader has left unread
 * @normal: how much is no cause for concern
 * @size: the buffer's size, in the same unit
 *
 * A buffer that overflows loses whatever happens just then, and thinning loses
 * nothing but precision.
 *
 * Return: One tick in so many is to be taken. It doubles as the buffer fills.
 */
static inline u32 sysprof_lag_stride(size_t unread, size_t normal, size_t size)
{
	unread = min(unread, size);
	if (likely(unread <= normal))
		return 1;
	return 1 << DIV_ROUND_UP(ilog2(SYSPROF_MAX_STRIDE) * (unread - normal), size - normal);
}

#endif /* _SYSPROF_WRITER_H */
