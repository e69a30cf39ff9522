/* SPDX-License-Identifier: GPL-2.0 */
/* The operations through which the core writes to an instance's buffer. */
#ifndef _SYSPROF_EVENTS_BUFFER_H
#define _SYSPROF_EVENTS_BUFFER_H

#include "../core/session.h"
#include "../output/writer.h"

struct sysprof_watch;

/**
 * struct sysprof_buffer - a session, and the instance that it writes to
 * @session: the session
 * @info: the IDs of the events
 * @file: one of the instance's events, for its PID filter
 * @plain: stands for the instance where its filters and triggers must not apply
 * @sched_switch: the tracepoint that the PID filter works from
 * @watches: for the CPUs whose buffers are shut
 * @batches: what each CPU holds back from a reader
 */
struct sysprof_buffer {
	struct sysprof_session		session;
	const struct sysprof_trace_info	*info;
	struct trace_event_file		*file;
	struct trace_event_file		plain;
	struct tracepoint		*sched_switch;
	struct sysprof_watch __percpu	*watches;
	struct sysprof_batch __percpu	*batches;
};

int sysprof_buffer_start(struct sysprof_buffer *buffer, struct trace_event_file *file,
			 const struct sysprof_trace_info *info,
			 const struct sysprof_settings *settings);
void sysprof_buffer_stop(struct sysprof_buffer *buffer);

#endif /* _SYSPROF_EVENTS_BUFFER_H */
