/* SPDX-License-Identifier: GPL-2.0 */
/* The side of the profiler that faces ftrace. */
#ifndef _SYSPROF_TRACER_H
#define _SYSPROF_TRACER_H

#include "../../trace.h"
#include "../core/sampler.h"

#define SYSPROF_FORMAT_VERSION	2

/* arg1 of the classic stream's entries. */
enum {
	SYSPROF_OVERFLOW = -1,
	SYSPROF_BEGIN,
	SYSPROF_KERNEL_FRAME,
	SYSPROF_USER_FRAME,
	SYSPROF_END,
};

/* @nr_pipes counts the open trace_pipe files. */
struct sysprof_instance {
	struct sysprof_session	session;
	struct trace_array	*tr;
	unsigned int		nr_pipes;
};

#define SYSPROF_SEEN	32

/**
 * struct sysprof_seen - what a CPU has announced since it last started over
 * @threads: by the low bits of the thread ID
 * @spaces: by the low bits of the layout ID, with the slots of their mappings
 * @modules: the latest, in a ring
 * @nr_modules: how many have gone into @modules
 *
 * Forgetting does no harm: it is announced again.
 */
struct sysprof_seen {
	struct sysprof_thread	threads[SYSPROF_SEEN];
	struct sysprof_seen_space {
		u32		id;
		DECLARE_BITMAP(mappings, SYSPROF_MAX_MAPPINGS);
	}			spaces[SYSPROF_SEEN];
	struct sysprof_seen_module {
		unsigned long	start;
		unsigned long	size;
	}			modules[SYSPROF_SEEN];
	unsigned int		nr_modules;
};

/**
 * struct sysprof_emitter - an instance's writing state on one CPU
 * @tr: the instance
 * @data: its data for this CPU
 * @due: when announcements start over
 * @room: the bytes of samples after which they do
 * @buffer: the buffer that they went to; a snapshot swaps it
 * @cleared: when that was last cleared
 * @round: the value of sysprof_round that they were made under
 * @lag_pages: a reader lags if it has left more sub-buffers than this unread
 * @nr_pages: how many there are
 * @seen: what has been announced
 */
struct sysprof_emitter {
	struct trace_array	*tr;
	struct trace_array_cpu	*data;
	ktime_t			due;
	long			room;
	struct trace_buffer	*buffer;
	u64			cleared;
	int			round;
	unsigned int		lag_pages;
	unsigned int		nr_pages;
	struct sysprof_seen	seen;
};

/**
 * struct sysprof_entry - an entry that is being written
 * @buffer: where; a snapshot may swap the instance's in the meantime
 */
struct sysprof_entry {
	struct trace_buffer	*buffer;
};

/* tracer.c */
struct sysprof_instance *sysprof_instance_get(struct trace_array *tr);

/* announce.c */
void sysprof_announce_again(void);

/* readers.c */
void sysprof_measure_buffer(struct sysprof_emitter *emitter);
int sysprof_wait_for_batch(struct trace_iterator *iter, struct file *file);

/* output.c */
int __init sysprof_output_init(void);
enum print_line_t sysprof_print_line(struct trace_iterator *iter);
extern const char * const sysprof_stop_names[SYSPROF_NR_STOPS];

/* selftest.c */
int sysprof_selftest(struct tracer *tracer, struct trace_array *tr);

/**
 * sysprof_reserve - begin an entry, which sysprof_commit() ends
 * @entry: filled in
 * @emitter: this CPU's
 * @type: TRACE_*
 * @size: in bytes
 * @pid: whose it is, which for a parked sample need not be the current task
 *
 * Context: Interrupts off.
 * Return: The entry, or NULL if the buffer is full or shut.
 */
static __always_inline void *sysprof_reserve(struct sysprof_entry *entry,
					     struct sysprof_emitter *emitter,
					     int type, size_t size, pid_t pid)
{
	struct ring_buffer_event *event;
	struct trace_entry *ent;

	entry->buffer = emitter->tr->array_buffer.buffer;
	event = ring_buffer_lock_reserve(entry->buffer, size);
	if (unlikely(!event))
		return NULL;
	ent = ring_buffer_event_data(event);
	/* The other flags would describe the tracer, and not what it sampled. */
	*ent = (struct trace_entry){
		.type	= type,
		.flags	= TRACE_FLAG_IRQS_OFF | (in_hardirq() ? TRACE_FLAG_HARDIRQ : 0),
		.pid	= pid,
	};
	return ent;
}

static __always_inline void sysprof_commit(struct sysprof_entry *entry)
{
	ring_buffer_unlock_commit(entry->buffer);
}

#endif /* _SYSPROF_TRACER_H */
